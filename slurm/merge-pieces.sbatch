#!/bin/bash
#SBATCH --job-name=mpwc-merge
#
# merge-pieces.sbatch SCRIPTS MPWC DIRECTORY WORK PIECES OUTPUT [OPTION...]
#
# The last job of submit-pieces: if every piece is there, merges them and removes WORK.
set -euo pipefail
scripts=$1 work=$4 pieces=$5 output=$6
export MPWC=$2
cd "$3"
shift 6

die() {
    printf 'merge-pieces: %s\n' "$*" >&2
    exit 1
}

inputs=() skipped=("$work/skipped")
for ((piece = 0; piece < pieces; piece++)); do
    [[ -e $work/piece-$piece/_SUCCESS ]] || die "piece $piece did not finish; run submit-pieces again"
    inputs+=("$work/piece-$piece")
    [[ ! -e $work/piece-$piece/_SKIPPED ]] || skipped+=("$work/piece-$piece/_SKIPPED")
done

# What mpwc demands of the whole input, such as a record with the --json-field, one piece may meet
# for all. Each line of the findings is "met" or "unmet", the lack and its remedy.
lack=$(for ((piece = 0; piece < pieces; piece++)); do cat "$work/findings-$piece"; done |
    LC_ALL=C awk -F '\t' '
        $1 == "met" { met[$2] }
        $1 == "unmet" && !($2 in remedy) { remedy[$2] = $3; lacks[n++] = $2 }
        END { for (i = 0; i < n; i++) if (!(lacks[i] in met)) print lacks[i] "; " remedy[lacks[i]] }')
[[ -z $lack ]] || die "$lack"

# The result is finished inside WORK, so that OUTPUT never appears without its _SKIPPED.
result=$work/result
rm -rf "$result"
status=0
"$scripts/wordcount.sbatch" --merge "$@" -- "${inputs[@]}" "$result" || status=$?
# A result that is there is whole, even if its statistics could not be written.
[[ -e $result ]] || exit $((status > 0 ? status : 1))
if [[ ! -d $result ]]; then
    cat "${skipped[@]}" >&2 # --single-file has no place for the list
elif [[ -s $work/skipped ]] || ((${#skipped[@]} > 1)); then
    cat "${skipped[@]}" >>"$result/_SKIPPED"
    sync "$result/_SKIPPED" "$result"
fi

# Whether mv fails when it declines depends on its version.
mv --no-clobber --no-target-directory "$result" "$output" || true
[[ ! -e $result ]] || die "cannot move the result to $output; it waits in $result"
sync "$(dirname "$output")"
rm -r "$work"
((status == 0)) || die "the merge reported a failure, but its counts are complete, and now in $output"
