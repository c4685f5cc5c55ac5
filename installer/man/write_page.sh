#!/usr/bin/env bash
# Writes a man page: write_page.sh TEMPLATE PROGRAM VERSION OUTPUT
# A line @OPTIONS@ or @COMMANDS@ in the template becomes what the program's help lists, so the two cannot drift apart.
set -euo pipefail
shopt -s inherit_errexit

template=$1 program=$2 version=$3 output=$4

# entries HEADING [COMMAND] prints the entries under a heading of the help, as a name, a tab and a description.
entries() {
    "$program" "${@:2}" --help | awk -v heading="$1:" '
        function flush() {
            # A name that just fits its column has only one space after it.
            if (text == "") { text = substr(name, column + 1); name = substr(name, 1, column - 1) }
            if (name != "") print name "\t" text
            name = text = ""
        }
        /^  -h/ { match($0, /[^ ]  +/); column = RSTART + RLENGTH - 3 }
        /^[^ ]/ { flush(); inside = $0 == heading; next }
        !inside || !NF { next }
        /^  [^ ]/ { flush(); $0 = substr($0, 3); name = $0; sub(/  .*/, "", name); $0 = substr($0, length(name) + 1) }
        NF { sub(/^ +/, ""); text = text (text == "" ? "" : " ") $0 }
        END { flush() }'
}

escape() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/…/.../g'
}

# Turns entries into tagged paragraphs.
paragraphs() {
    sed -E -e 's/ (Needs|Excludes):[^\t]*//' -e 's/ REQUIRED(.*)/\1 (required)/' -e 's/ \.\.\.(\t.*)/\1 (repeatable)/' \
        -e 's/^(-.),-/\1, -/' | escape | sed -E 's/(.*)\t(.*)/.TP\n\\fB\1\\fR\n\\\&\2/'
}

commands() {
    local list command summary
    list=$(entries Subcommands)
    while IFS=$'\t' read -r command summary; do
        printf '.SS "%s"\n%s.\n' "$command$(entries Positionals "$command" | sed 's/^\([A-Z]*\).*/ \1/')" \
            "$(escape <<<"$summary")"
        { entries Positionals "$command" | sed 's/ *REQUIRED//' && entries Options "$command"; } |
            grep -v '^-h,' | paragraphs
    done <<<"$list"
}

mkdir -p -- "$(dirname -- "$output")"
while IFS= read -r line; do
    case $line in
    @OPTIONS@) entries Options | paragraphs ;;
    @COMMANDS@) commands ;;
    *) printf '%s\n' "${line//@VERSION@/$version}" ;;
    esac
done <"$template" >"$output.part"
mv -- "$output.part" "$output"
