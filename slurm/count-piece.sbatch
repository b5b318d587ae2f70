#!/bin/bash
#SBATCH --job-name=mpwc-piece
#
# The job array of submit-pieces: task N counts the files of WORK/list-N into WORK/piece-N.
set -euo pipefail
scripts=$1 work=$2
shift 2
exec "$scripts/wordcount.sbatch" "$@" \
    --files-from "$work/list-$SLURM_ARRAY_TASK_ID" "$work/piece-$SLURM_ARRAY_TASK_ID"
