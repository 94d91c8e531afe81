# Reads the commands, options and choices from --help, so that it follows the installed version.
_calor() {
    local program=${1/#\~\//"$HOME"/} word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        choices=$("$program" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')
    elif [[ " ${COMP_WORDS[*]:1:COMP_CWORD-1} " == *" -- "* ]]; then
        [[ $before != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- "$word")
        return
    elif [[ $word == -* ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\).*/\1/p' | tr , ' ')
    elif [[ $before =~ ^--[a-z-]+$ ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n "s/^  $before [A-Z]*:{\([^}]*\)}.*/\1/p" | tr , ' ')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _calor calor
