#!/usr/bin/env bash
# bspcc, bspcxx and bsprun, from the build tree.
source "$(dirname "$0")/harness.sh"
cd "$scratch" || exit

example=$srcdir/examples/inner_product.c
squares() { printed "The sum of the first 10 squares is 385 (p = $1)."; }
shows() { succeeded && [[ $(<"$out") =~ $1 ]]; }
shows_no() { succeeded && [[ ! $(<"$out") =~ $1 ]]; }
# The last compilation was silent, and its program is right.
built() { succeeded_saying '^$' && run bare 2 "$1" 10 && squares 2; }

for tool in bspcc bspcxx bsprun; do
  capture $tool --version
  check "$tool --version" shows "^$tool \(Superstep\) $VERSION"
  capture $tool --help
  check "$tool --help" shows "^Usage: $tool"
  capture $tool
  check "$tool alone asks for more" failed_saying "$tool --help"
done

mkdir 'a dir'
compile bspcc -O3 -flibrary-level 2 -bspfifo 10000 -bspbuffer 1 -fcombine-puts -fnocombine-puts \
  -fcombine-puts-buffer 256K,128M,4K -fcontention-resolve 2 -fcheck-syncs -fnocheck-syncs -mpi \
  -prof --prof --profile --debug "$example" -o 'a dir/example' -lmcbsp1.2.0
check "other toolsets' options are accepted" built 'a dir/example'
for configuration in "${CONFIGURATIONS[@]}"; do
  run "$configuration" 7 'a dir/example' 10
  check "the example: $configuration" squares 7
done

compile bspcc -Werror -fPIC -c "$example" -MD -MT --prof -o example.o
check 'the value of an option is left alone' grep -q '^--prof:' example.d
ar rc libexample.a example.o
compile bspcc -L . -lexample -o from_archive
check 'an archive links' built ./from_archive
compile bspcc -shared example.o -o libshared.so
compile bspcc libshared.so -Wl,-rpath,"$PWD" -o from_shared
check 'a shared object links' built ./from_shared
compile bspcc --static-libbsp example.o -o static
check '--static-libbsp links' built ./static
capture readelf -d static
check 'and needs no libbsp.so' shows_no libbsp

capture bspcc -std=c99 -E -P -x c - <<<'__STDC_VERSION__'
check "-E keeps the user's standard" shows '199901L$'
compile bspcc -x c - -o cosine <<<$'#include <math.h>\nint main(int n, char **v) { return cos(n); }'
check 'the maths library is linked' succeeded
capture bspcc -v
check 'a question to the compiler links nothing' succeeded_saying version
capture bspcc -c -x c - <<<'wrong'
check "the compiler's failure is passed on" failed_saying error
capture bspcc "$example" -bspfifo
check 'a missing value is named' failed_saying '-bspfifo needs a value'
capture bspcc --show -c missing.c
check '--show runs nothing, and -c gets no libraries' shows_no ' -l'

if command -v clang >/dev/null; then
  MPICH_CC=clang OMPI_CC=clang capture bspcc -Werror -c "$example"
  check "clang gets none of gcc's flags" succeeded_saying '^$'
else
  skip clang 'not installed'
fi

# count_types EXPECTED WRAPPER OPTION...
count_types() {
  compile "${@:2}" -Wall -Wextra -Werror "$srcdir/tests/programs/count_types.c" -o count_types
  succeeded && run bare 2 ./count_types
  check "pointers to counts: ${*:2}" printed "$1"
}
count_types 'signed pids, sizes of 8 bytes' bspcc -std=c89
count_types 'unsigned pids, sizes of 8 bytes' bspcc --mcbsp
count_types 'signed pids, sizes of 4 bytes' bspcc --compat
count_types 'signed pids, sizes of 8 bytes' bspcxx -std=c++98 -x c++
count_types 'signed pids, sizes of 4 bytes' bspcxx --legacy -std=c++20 -x c++

for count in '-np 3' '-npes 3' --nprocs=3; do
  read -ra words <<<"$count"
  capture bsprun --show "${words[@]}" ./static
  check "bsprun $count" shows "^$MPIEXEC .*-n 3 ./static"
done
for count in 0 -1 two ''; do
  capture bsprun -n "$count" ./static
  check "bsprun refuses -n '$count'" failed_saying "whole number from 1, not '$count'"
done
capture bsprun -n 2 static 10
check 'bsprun finds a program in the current directory' squares 2
BSP_NPROCS=5 capture bsprun ./static 10
check 'without a count the program chooses' squares 5
capture bsprun -n 2 ./missing
check 'a missing program is named' failed_saying 'missing was not found'
capture bsprun -q ./static
check 'an unknown option is named' failed_saying 'unknown option -q'
capture bsprun --show --mpirun,-host --mpirun,a,b -n 2 ./static
check '--mpirun, passes words on' shows ' -host a,b -n 2 '
capture bsprun -n 2 ./static 10 <&-
check 'standard input may be closed' squares 2

# shellcheck disable=SC2016 # These words must stay as they are.
words=(-n 5 : '' 'a  b' --help --mca x y "it's" '$HOME' '*' '&')
capture bsprun -n 1 printf '[%s]' "${words[@]}"
check "every word after the program's name is the program's" printed "$(printf '[%s]' "${words[@]}")"
count=mine options=mine word=mine capture bsprun -n 1 printenv -- count options word
check "bsprun's own variables do not replace the user's" printed $'mine\nmine\nmine'
finish
