# Completion for kiln. The options come from the program's help.
# shellcheck shell=bash disable=SC2034 # _init_completion sets these variables

_kiln() {
    local cur prev words cword
    _init_completion || return
    if [[ $cur == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$(_parse_help "$1")" -- "$cur")
    else
        _filedir '@(kiln|cl|cu|ll)'
    fi
}

complete -F _kiln kiln
