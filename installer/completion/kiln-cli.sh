# Completion for kiln-cli. Commands, options and the kinds of their values come from the program's help.
# shellcheck shell=bash disable=SC2034 # _init_completion sets these variables

_kiln_cli_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$*" -- "$cur")
}

# Completes a value of the kind that the help names. The option's line of the help is the second argument.
_kiln_cli_value() {
    local choices='  (([a-z]+, )+[a-z]+) or ([a-z]+)'
    case $1 in
    BUFFER=FILE) [[ $cur != *=* ]] || { cur=${cur#*=} && _filedir; } ;;
    FILE.*) _filedir "${1#FILE.}" ;;
    FILE | LIBRARY) _filedir ;;
    FOLDER) _filedir -d ;;
    USER@HOST) _known_hosts_real -a -- "$cur" ;;
    SEL) _kiln_cli_offer gpu cpu ;; # listing the devices would load every driver, and one may hang
    *) [[ ! $2 =~ $choices ]] || _kiln_cli_offer "${BASH_REMATCH[1]//,/} ${BASH_REMATCH[3]}" ;;
    esac
}

_kiln_cli() {
    local cur prev words cword split
    _init_completion -s || return
    local program=$1 command='' word help
    __expand_tilde_by_ref program
    for word in "${words[@]:1:cword-1}"; do
        [[ $word == -* ]] || { command=$word && break; }
    done
    help=$("$program" ${command:+"$command"} --help 2>/dev/null) || return

    local line name names options=() entry='^  (-[^ ]+)( ([A-Z[][^ ]*))?'
    while IFS= read -r line; do
        [[ $line =~ $entry ]] || continue
        local kind=${BASH_REMATCH[3]}
        IFS=, read -ra names <<<"${BASH_REMATCH[1]}"
        options+=("${names[@]}")
        for name in "${names[@]}"; do
            if [[ $name == "$prev" && -n $kind && $kind != *: ]]; then # a flag may be followed by "Needs:"
                _kiln_cli_value "$kind" "$line"
                return
            fi
        done
    done <<<"$help"

    if [[ $cur == -* ]]; then
        _kiln_cli_offer "${options[@]}"
    elif [[ -z $command ]]; then
        _kiln_cli_offer "$(sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\).*/\1/p' <<<"$help")"
    elif [[ $command == import ]]; then
        _filedir
    elif [[ $help == *Positionals:* ]]; then
        _filedir '@(kiln|cl|cu|ll|spv|kbin)'
    fi
}

complete -F _kiln_cli kiln-cli
