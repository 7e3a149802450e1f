#!/bin/sh
# Usage: run-reference.sh PROPORTIO FOLDER
#
# Compares our answers with other programs' on other people's data. The folder holds data/,
# expected/ and scripts/; it is not part of Proportio, so its absence is a skip.

proportio=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
if [ ! -d "$2/data" ]; then
    echo "SKIP: no reference data in $2; name its folder with REFERENCE=..."
    exit 0
fi
folder=$(cd "$2" && pwd)
passed=0
failed=0

check() {
    name=$1
    shift
    if output=$("$@" 2>&1 </dev/null); then
        passed=$((passed + 1))
        echo "PASS: $name"
    else
        failed=$((failed + 1))
        printf 'FAIL: %s\n%s\n' "$name" "$output"
    fi
}

for file in "$(dirname "$0")"/reference/*; do
    case "$file" in
    *.ot) check "${file##*/}" "$proportio" "$file" "$folder" ;;
    *.sh) check "${file##*/}" sh "$file" "$proportio" "$folder" ;;
    esac
done
for file in "$folder"/scripts/*.ot; do
    check "${file##*/}" "$proportio" "$file"
    check "${file##*/} --verify" "$proportio" --verify "$file"
done

echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
