#!/usr/bin/env bash
# Every example gives its answer, and its own check does notice a wrong one.
source "$(dirname "$0")/../harness.sh"
examples=$srcdir/examples
cd "$scratch" || exit
TIME_LIMIT=30

answered() { succeeded && grep -qF -- "$1" "$out"; }

# example NAME ANSWER DAMAGE SMALL-ARGUMENTS [ARGUMENT]...: DAMAGE is a sed command that plants a
# bug. With SMALL-ARGUMENTS, some of 7 processes have little or nothing to do.
example() {
  local small
  read -ra small <<<"$4"
  compile bspcc -O2 -Wall -Wextra -Werror "$examples/$1.c" -o "$1"
  check "$1 compiles" succeeded
  run auto 3 "./$1" "${@:5}"
  check "$1: 3 ranks" answered "$2"
  BSP_CHECK=1 run bare 4 "./$1" "${@:5}"
  check "$1: 4 processes, and BSP_CHECK finds nothing" succeeded_saying '^$'
  run bare 1 "./$1" "${@:5}"
  check "$1: 1 process" succeeded
  run bare 7 "./$1" "${small[@]}"
  check "$1: a small problem" succeeded
  sed "$3" "$examples/$1.c" >damaged.c
  compile bspcc -I "$examples" damaged.c -o "damaged_$1"
  succeeded && run bare 3 "./damaged_$1" "${@:5}"
  check "$1 notices a planted bug" failed_saying '^(Process|Got|Sum|The count|Key|Row|C\(|Edge|Vertex)'
}

cp "$examples/dodecahedron.mtx" .
example hello 'Hello from process 0 of 3. On my left is 2.' 's/bsp_put((s + 1)/bsp_put((s + 2)/' ''
example inner_product 'is 333338333350000' 's/total += /total = /' 2
example prefix_sums 'All 1000000 running sums' 's/before += /before = /' 2
example primes 'There are 1229 primes' 's/divisor = 3/divisor = 5/' 3 10000
example sample_sort 'Sorted 20000 keys' 's/ + p \/ 2\]/ + (size_t)bsp_pid()]/' 2 20000
example quicksort 'Sorted 20000 keys' 's/current >= pivot/current <= pivot/' 2 20000
example heat '94.0% of the heat is left' 's/if (s > 0)/if (s > 1)/' '7 3' 30 15
example matrix_product 'The 50 x 50 product' 's/n + first + k/n + k/' 2 50
example bfs 'Read 30 edges. From vertex 2, 20 vertices lie within 5 steps' \
  '/&back, sizeof back/d' 'dodecahedron.mtx 0' dodecahedron.mtx

compile bspcc -O2 -Wall -Wextra -Werror "$examples/with_mpi.c" -o with_mpi
for p in 1 5; do
  run auto "$p" ./with_mpi
  check "with_mpi: $p ranks" printed "BSPlib and MPI agree on ${p}000 numbers (p = $p)."
done

if [[ $HAVE_FORTRAN == yes ]]; then
  compile bspfort -O2 "$examples/pi.f90" -o pi
  for start in "${STARTS[@]}"; do
    run "$start" 3 ./pi
    check "pi: $start" printed 'Pi is 3.141592654 (p = 3).'
  done
else
  skip pi 'there is no Fortran compiler'
fi

for bad in 0 -1 1e3 ''; do
  run bare 2 ./prefix_sums "$bad"
  check "the argument '$bad' is refused" failed_saying "from 1 to [0-9]+, not '$bad'"
done

# with_graph TEXT: TEXT has printf's escapes.
with_graph() { printf '%b' "$1" >graph && run bare 2 ./bfs graph; }
banner='%%MatrixMarket matrix coordinate real general\n'
for text in '1 2\n2 3\n7 8' '# SNAP\n1\t2\r\n\r\n 2 3 # note\r\n7 8\r\n' '1 2\r2 3\r7 8\r' \
  '\xef\xbb\xbf"from","to"\n"1","2"\n2, 3\n,\n7,8,\n' 'a;b;w\n1;2;0,5\n2;3;1\n7;8;1\n' \
  '1.0,2.0\n2.000000e+00,3\n7,8\n' "${banner^^}% made up\n8 8 3\n1 2 -1.5\n2 3 0\n7 8 1e3\n"; do
  with_graph "${text//\\N/\\n}"
  check "bfs reads ${text//#/}" answered 'Read 3 edges. From vertex 1, 3 vertices lie within 2 steps'
done
for case in '=has no edges' '1 2\n3\n=graph:2: expected an edge' '1 2\n2 -3\n=graph:2: expected' \
  '1 2\nx y\n=graph:2: expected' '1,000 2\n=graph:1: expected' '1 2.5\n=graph:1: expected' \
  '1.000 2\n=graph:1: expected' '1,"1,200"\n=graph:1: expected' '1,2\n#REF!,3\n=graph:2: expected' \
  '1 99999999999999999999\n=above 500000000' '1\0 \x002\0=not plain text' \
  "${banner}3 3 2\n1 2 1\n=has 1 entries, but announces 2" "${banner}3 3 1\n0 2 1\n=graph:3: .* outside" \
  "${banner}3 4 1\n=square" "$banner=rows, columns and entries" "${banner/coordinate/array}=coordinate"; do
  with_graph "${case%=*}"
  check "bfs refuses $(tr -d '#' <<<"${case%=*}")" failed_saying "${case#*=}"
done
run auto 2 ./bfs absent
check 'bfs names a file that it cannot open' failed_saying 'absent: No such file'
finish
