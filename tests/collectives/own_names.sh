#!/usr/bin/env bash
# Level 1 gets in no program's way.
source "$(dirname "$0")/../harness.sh"

# gives OUTPUT WRAPPER ARGUMENT...
gives() {
  compile "${@:2}" -o "$scratch/program"
  succeeded && run bare 3 "$scratch/program"
  check "${*:2}" printed "$1"
}

cd "$srcdir/tests/collectives" || exit
gives '2.5 65 2' bspcc own_names.c
gives '2.5 65 2' bspcc --static-libbsp own_names.c
gives 10 bspcc -std=c99 -Wall -Wextra -Wpedantic -Wstrict-prototypes -Werror typed_operator.c
gives 10 bspcc -std=c2x -Wall -Wextra -Wpedantic -Werror typed_operator.c
gives 10 bspcxx -Wall -Wextra -Wpedantic -Werror -x c++ typed_operator.c
finish
