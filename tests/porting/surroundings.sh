#!/usr/bin/env bash
# A program's children, files, signals, limits and cores.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
build surroundings porting
TIME_LIMIT=20
seq 10000 >"$scratch/numbers"

run auto 2 "$program" waits_for_children
check 'a rank that waits for all its children meets only its own' succeeded
for start in "${STARTS[@]}"; do
  run "$start" 3 "$program" reads_inherited_file "$scratch/numbers"
  check "each process reads all of a file that main opened: $start" succeeded
  run "$start" 2 "$program" reads_input_ahead <<<ab
  check "what stdio has read ahead is process 0's: $start" succeeded
done
for closing in '<&-' '>&-' '2>&-' '<&- >&- 2>&-'; do
  run bare 2 sh -c "exec \"\$0\" prints_and_sends $closing" "$program"
  check "closed standard streams: $closing" succeeded
done

run bare 2 "$program" has_no_environment
check 'a program that has cleared its environment' succeeded
# The pipe stays open until every process has gone.
run bare 2 sh -c "\"\$0\" blocks_signals 2>&1 | cat >&2" "$program"
check 'a follower that blocks all signals ends with process 0' said 'process 0 has died'
if ((${#SANITIZER_FLAGS[@]} == 0)); then
  run bare 1 "$program" aborts_without_memory
  check 'bsp_abort needs no memory for its message' failed_saying 'no memory for 5 elements'
fi

run bare 3 prlimit --fsize=$((32 << 20)) "$program" sends_bursts
check 'traffic that fits ulimit -f passes' succeeded
run bare 2 prlimit --fsize=$((4 << 20)) "$program" sends_too_much
check 'more is refused' failed_saying 'bsp_send' 'ulimit -f' bsprun
# Open MPI 5's own shared file would otherwise pass the limit.
OMPI_MCA_btl_sm_segment_size=$((4 << 20)) run auto 2 prlimit --fsize=$((12 << 20)) "$program" sends_too_much
check '... but not under a launcher' succeeded

cores=$(lscpu --parse=core | grep -v '^#' | sort -u | wc -l)
for start in "${STARTS[@]}"; do
  BSP_BIND=cores run "$start" 2 "$program" is_bound
  if ((cores < 2 || $(nproc) < $(nproc --all))); then
    skip "BSP_BIND=cores: $start" 'needs a whole machine with two cores'
  elif grep -q 'define HAVE_HWLOC' "$builddir/config.h"; then
    check "BSP_BIND=cores gives each process a core, for the section: $start" printed apart
  else
    check "BSP_BIND=cores names what it needs: $start" failed_saying hwloc
  fi
  run "$start" 2 "$program" is_bound
  check "by default a process may use all cores: $start" printed free
done
finish
