#!/bin/bash
#SBATCH --job-name=mpwc
#
# sbatch [-A ACCOUNT] [-p PARTITION] -N4 -n16 wordcount.sbatch INPUT OUTPUT [OPTION...]
#
# Runs one rank of mpwc in each task. All arguments go to mpwc.
#   MPWC           the program; by default the one that this script came with
#   MPWC_LAUNCHER  such as "mpirun"; by default srun, if it can start mpwc's MPI
set -euo pipefail

find_mpwc() {
    local installed='' # set by make install
    local script=$0 candidate
    # Slurm runs a copy of this script, but remembers the original.
    if [[ $script == */slurm_script ]]; then
        script=$(scontrol show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=\(.*\.sbatch\).*/\1/p')
    fi
    for candidate in "$installed" "$(dirname "$script")/../mpwc" "$PWD/mpwc" "$(command -v mpwc)"; do
        if [[ -f $candidate && -x $candidate ]]; then
            realpath "$candidate"
            return
        fi
    done
    echo "wordcount.sbatch: cannot find mpwc; run make, or set MPWC to its path" >&2
    return 1
}

choose_launcher() {
    local pmi=pmix
    [[ $("$mpwc" --version) != *MPICH* ]] || pmi=pmi2
    if [[ $(srun --mpi=list 2>&1) == *$pmi* ]]; then
        echo "srun --mpi=$pmi --kill-on-bad-exit"
    else
        echo mpirun
    fi
}

mpwc=${MPWC:-$(find_mpwc)}
if [[ ${1:-} == --which ]]; then # for submit-pieces
    echo "$mpwc"
    exit
fi
read -ra launcher <<<"${MPWC_LAUNCHER:-$(choose_launcher)}"
exec "${launcher[@]}" "$mpwc" "$@"
