# shellcheck shell=bash
# Bash completion for mpwc. Options and their choices come from --help; all else is a path.

_mpwc() {
    local current=$2 previous=$3 words=''
    if [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if [[ $current == -* ]]; then
        words=$("$1" --help | sed -nE 's/^  (-., |    )(--[a-z0-9-]+).*/\2/p')
    elif [[ $previous =~ ^--[a-z0-9-]+$ ]]; then
        words=$("$1" --help | sed -nE "s/^ .*$previous ([a-z0-9]+\|[a-z0-9|]+).*/\1/p" | tr '|' ' ')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _mpwc mpwc
