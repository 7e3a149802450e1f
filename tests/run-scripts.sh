#!/bin/sh
# Usage: run-scripts.sh PROPORTIO [FILE...]
#
# Runs scripts (.ot), which must exit 0 with and without --verify, and the fenced blocks of pages
# (.md). Without files, it runs all the examples, the language tests, the manual and the README.
#
#   ```ot, ```sh run   a script that must exit 0; with `error` after it 2, and with `fails` 1
#   ```ot continued    runs after the page's previous script; only its own output counts
#   ```ot fragment     is not run
#   ```output          all that the block before it prints
#   ```contains        lines that each occur in what it prints
#   ```file NAME       a data file for the page's later blocks

absolute() { (cd "$(dirname "$1")" && echo "$(pwd)/$(basename "$1")"); }

proportio=$(absolute "${1:-$PROPORTIO}")
[ $# -eq 0 ] || shift
top=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
PATH=$(dirname "$proportio"):$PATH
mkdir "$scratch/tree" "$scratch/tree/tests"
cp -R "$top/examples" "$scratch/tree"
cp -R "$top/tests/language" "$scratch/tree/tests"
chmod -R u+w "$scratch"
passed=0
failed=0

# verdict PLACE PROBLEM: counts a test, and shows the output of one that has a problem.
verdict() {
    if [ -z "$2" ]; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAIL: $1: $2"
        sed 's/^/    /' "$scratch/got"
    fi
}

run_script() {
    problem=
    for option in --threads=1 --verify; do
        "$proportio" "$option" "$scratch/tree/$1" >"$scratch/got" 2>&1 </dev/null ||
            { problem="exit status $? with $option"; break; }
    done
    verdict "$1" "$problem"
}

# Writes each block to a file named by its line, and lists "line words-after-the-fence".
split_page() {
    awk -v folder="$scratch/blocks" '
        fence && $0 == fence { close(file); fence = ""; next }
        fence { print > file; next }
        /^```/ {
            match($0, /^`+/); fence = substr($0, 1, RLENGTH)
            file = folder "/" NR; printf "" > file
            print NR, substr($0, RLENGTH + 1)
        }' "$1"
}

# run_block LINE LANGUAGE FLAGS: leaves the output in $scratch/got and any trouble in $problem.
run_block() {
    case " $3 " in *" error "*) wanted=2 ;; *" fails "*) wanted=1 ;; *) wanted=0 ;; esac
    if [ "$2" = sh ]; then
        sh "$scratch/blocks/$1" >"$scratch/got" 2>&1 </dev/null
        status=$?
    else
        case " $3 " in
        *" continued "*) { cat "$scratch/so-far"; echo 'show "-----8<-----"'; } >script.ot ;;
        *) : >script.ot; [ "$wanted" -ne 0 ] || : >"$scratch/so-far" ;;
        esac
        cat "$scratch/blocks/$1" >>script.ot
        [ "$wanted" -ne 0 ] || cat "$scratch/blocks/$1" >>"$scratch/so-far"
        "$proportio" script.ot >"$scratch/all" 2>&1 </dev/null
        status=$?
        awk '$0 == "-----8<-----" { n = 0; next } n || $0 != "" { lines[n++] = $0 }
             END { for (i = 0; i < n; i++) print lines[i] }' "$scratch/all" >"$scratch/got"
    fi
    [ "$status" -eq "$wanted" ] || problem="exit status $status, not $wanted"
}

check_contains() {
    while IFS= read -r part; do
        grep -qF -e "$part" "$scratch/got" || problem="the output lacks: $part"
    done <"$1"
}

run_page() {
    rm -rf "$scratch/blocks" "$scratch/page"
    mkdir "$scratch/blocks" "$scratch/page"
    split_page "$top/$1" >"$scratch/list"
    echo "0 last" >>"$scratch/list"
    cd "$scratch/page" || exit
    ln -s ../tree/examples examples
    place=
    while read -r line language flags; do
        case "$language" in
        output)
            if [ -n "$place" ] && ! diff "$scratch/blocks/$line" "$scratch/got" >"$scratch/diff"; then
                problem="${problem:-the output differs (< page, > program)}"
                cp "$scratch/diff" "$scratch/got"
            fi
            continue ;;
        contains) check_contains "$scratch/blocks/$line"; continue ;;
        esac
        [ -z "$place" ] || verdict "$place" "$problem"
        place=
        problem=
        case "$language $flags" in
        "ot fragment") ;;
        "ot "* | "sh run"*) place=$1:$line; run_block "$line" "$language" "$flags" ;;
        "file "*) mkdir -p "$(dirname "$flags")"; cp "$scratch/blocks/$line" "$flags" ;;
        esac
    done <"$scratch/list"
}

if [ $# -eq 0 ]; then
    (cd "$top" && find README.md doc examples tests/language -name '*.ot' -o -name '*.md' | sort)
else
    for file; do file=$(absolute "$file") && echo "${file#"$top"/}"; done
fi >"$scratch/files"

while read -r file <&3; do
    case "$file" in *.ot) run_script "$file" ;; *) run_page "$file" ;; esac
done 3<"$scratch/files"

echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ] && [ "$passed" -gt 0 ]
