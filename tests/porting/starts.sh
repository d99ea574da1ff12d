#!/usr/bin/env bash
# Programs that use MPI too, and launchers that are not ours.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
TIME_LIMIT=20
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1

build with_mpi porting
for configuration in "${CONFIGURATIONS[@]}"; do
  [[ $configuration != bare ]] || continue
  run "$configuration" 3 "$program"
  check "MPI calls inside supersteps: $configuration" printed $'3\n3\n3'
  run "$configuration" 4 "$program" halves
  check "sections on disjoint communicators: $configuration" printed_in_any_order $'2\n2\n4\n4'
done
if [[ $MPI_KIND == mpich ]]; then
  MPIR_CVAR_NOLOCAL=1 UCX_TLS=tcp,self UCX_NET_DEVICES=lo run auto 4 "$program" halves
  check '... and MPI_Finalize returns over TCP' printed_in_any_order $'2\n2\n4\n4'
fi

[[ $MPI_KIND == mpich ]] && other=mpiexec.openmpi || other=mpiexec.mpich
# MPICH 5 refuses by itself, inside MPI_Init.
refused() { failed_saying 'wrong launcher' bsprun || failed_saying 'unsupported PMI version'; }
with_mpi=$program
build sections
if command -v "$other" >/dev/null; then
  for scenario in with_init without_init; do
    capture "$other" -n 2 "$program" $scenario
    check "the wrong launcher: $scenario" refused
  done
  capture "$other" -n 2 "$with_mpi"
  check 'the wrong launcher: a program with its own MPI' refused
else
  skip 'the wrong launcher' "$other is not installed"
fi

SLURM_PROCID=0 SLURM_NTASKS=4 run bare 3 "$program" without_init
check 'a Slurm batch script starts bare' printed $'main: p 3, sum 6\nafter'
SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1 run bare 3 "$program" without_init
check 'so does srun with one task' printed $'main: p 3, sum 6\nafter'
SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2 capture "$program" without_init
check 'srun without a process manager is explained' failed_saying srun --mpi=
finish
