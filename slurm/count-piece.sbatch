#!/bin/bash
#SBATCH --job-name=mpwc-piece
#
# count-piece.sbatch SCRIPTS MPWC DIRECTORY WORK [OPTION...]
#
# The job array of submit-pieces: task N counts the files of WORK/list-N into WORK/piece-N.
set -euo pipefail
scripts=$1 work=$4 piece=$SLURM_ARRAY_TASK_ID
export MPWC=$2
cd "$3"
shift 4

version=$("$MPWC" --version)
if grep -qvxF -e "$version" "$work/version"; then
    echo "count-piece: $MPWC is no longer the version that this job was submitted with" >&2
    exit 1
fi

options=()
for option; do
    [[ $option != --stats=*.%a && $option != --report=*.%a ]] || option=${option%\%a}$piece
    options+=("$option")
done
# A field or a pattern that finds nothing here may find something in another piece.
export MPWC_PIECE_FINDINGS=$work/findings-$piece
[[ -e $work/piece-$piece ]] || : >"$MPWC_PIECE_FINDINGS"
exec "$scripts/wordcount.sbatch" "${options[@]}" --files-from "$work/list-$piece" "$work/piece-$piece"
