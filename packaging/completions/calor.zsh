#compdef calor
# Reads the commands, options and choices from --help, so that it follows the installed version.

local -a choices
local end=${words[(i)--]} before=${words[CURRENT-1]} program=${${(Q)words[1]}/#\~\//$HOME/}
if (( CURRENT == 2 )); then
    choices=(${(f)"$($program --help | sed -n 's/^  \([a-z][a-z]*\)  *\(.*\)/\1:\2/p')"})
    _describe command choices
    return
elif (( end < CURRENT )); then
    shift $end words
    (( CURRENT -= end ))
    _normal
    return
elif [[ $PREFIX == -* ]]; then
    choices=($($program $words[2] --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\).*/\1/p' | tr , ' '))
elif [[ $before =~ '^--[a-z-]+$' ]]; then
    choices=($($program $words[2] --help 2>/dev/null | sed -n "s/^  $before [A-Z]*:{\([^}]*\)}.*/\1/p" | tr , ' '))
fi
compadd -a choices || _files
