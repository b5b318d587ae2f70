#!/bin/bash
#SBATCH --job-name=mpwc-merge
#
# The last job of submit-pieces: if every piece is there, merges them and removes WORK.
set -euo pipefail
scripts=$1 work=$2 pieces=$3 output=$4
shift 4

inputs=()
for ((piece = 0; piece < pieces; piece++)); do
    if [[ ! -e $work/piece-$piece/_SUCCESS ]]; then
        echo "merge-pieces: piece $piece did not finish; run submit-pieces again" >&2
        exit 1
    fi
    inputs+=("$work/piece-$piece")
done
"$scripts/wordcount.sbatch" --merge "$@" -- "${inputs[@]}" "$output"

# What --keep-going passed over stays on record, with the result.
shopt -s nullglob
skipped=("$work"/piece-*/_SKIPPED)
((${#skipped[@]} == 0)) || cat "${skipped[@]}" >>"$output/_SKIPPED"
rm -r "$work"
