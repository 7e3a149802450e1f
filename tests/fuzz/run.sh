#!/bin/sh
# Usage: run.sh BUILD SECONDS [TARGET...]
#
# Fuzzes each target (by default all) of a build made with
#   configure CC=clang --enable-sanitizers --enable-fuzzers
# With 0 seconds it only replays the seeds. Corpora and findings are kept in BUILD/fuzz.
set -eu
top=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
seconds=$2
shift 2
export G_SLICE=always-malloc

# The examples, the language tests and every script in the manual.
collect_scripts() {
    find "$top/examples" "$top/tests/language" -name '*.ot' -exec cp -f {} . \;
    find "$top/doc" "$top/tests/language" -name '*.md' -exec awk '
        /^```/ { if (file) close(file); file = /^```ot/ ? "block" ++count : ""; next }
        file { print > file }' {} +
}

targets=$(cd "$top/tests/fuzz" && echo fuzz_*.c | sed 's/fuzz_//g; s/\.c//g')
for target in ${*:-$targets}; do
    mkdir -p "$build/fuzz/$target/corpus"
    cd "$build/fuzz/$target/corpus"
    case $target in
    scanner | parser | interpreter) collect_scripts ;;
    *) cp -f "$top/tests/fuzz/seeds/$target"/* . ;;
    esac
    cd ..
    [ "$seconds" -gt 0 ] && length=-max_total_time=$seconds || length=-runs=0
    "$build/tests/fuzz/fuzz_$target" "$length" -timeout=30 -max_len=4096 -rss_limit_mb=4096 \
        corpus >log 2>&1 </dev/null || { tail -n 60 log; exit 1; }
    echo "$target: $(tail -n 1 log)"
done
