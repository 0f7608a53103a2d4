# shellcheck shell=bash
# Read before each command of a case. Two commands that both fail print the same, which is nothing,
# so cmp and diff refuse to compare that.

unset BASH_ENV

compare() {
    local tool=$1 folder status=0
    shift
    folder=$(mktemp -d)
    cat "${@: -2:1}" >"$folder/first"
    cat "${@: -1}" >"$folder/second"
    if [ -s "$folder/first" ] || [ -s "$folder/second" ]; then
        command "$tool" "${@:1:$#-2}" "$folder/first" "$folder/second" || status=$?
    else
        echo "$tool: both sides are empty" >&2
        status=2
    fi
    rm -r "$folder"
    return $status
}

cmp() { compare cmp "$@"; }
diff() { compare diff "$@"; }
