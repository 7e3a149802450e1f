#!/usr/bin/env bash
# Usage: run.sh BUILD FOLDER [SUITE...]
#
# Sources each of suites/*.sh in a scratch directory. FOLDER holds the reference data; whatever
# needs a missing file or program is skipped. Times are whole-process CPU time (see measure.c).
# shellcheck disable=SC2034

build=$(cd "$1" && pwd)
data=$(cd "$2" 2>/dev/null && pwd || echo "$2")
shift 2
proportio=$build/proportio
suites=$(cd "$(dirname "$0")/suites" && pwd)
bench_scratch=$(mktemp -d)
trap 'rm -rf "$bench_scratch"' EXIT

have() {
    [ -e "$1" ] || command -v "$1" >/dev/null || { echo "skipped: $1 is missing"; return 1; }
}

fail() {
    echo "FAILED: $1" | cut -c 1-200
    : >"$bench_scratch/failed"
}

# measure COMMAND...: sets $seconds, $megabytes and $wall_seconds.
measure() {
    if figures=$("$build/tests/bench/measure" "$@" 2>"$bench_scratch/errors" </dev/null); then
        read -r seconds megabytes wall_seconds <<END
$figures
END
    else
        fail "$*"
        head -n 5 "$bench_scratch/errors"
        return 1
    fi
}

# row LABEL REMARK: the last measurement.
row() {
    awk -v seconds="$seconds" -v megabytes="$megabytes" 'BEGIN {
        printf "%9.1f ms %7.1f MB  %s%s\n", 1000 * seconds, megabytes, ARGV[1], ARGV[2] }' "$1" "${2:+: $2}"
}

# report LABEL COMMAND...
report() {
    bench_label=$1
    shift
    measure "$@" && row "$bench_label"
}

# versus LABEL TARGET_RATIO PEER_SECONDS COMMAND...
versus() {
    bench_label=$1 bench_target=$2 bench_peer=$3
    shift 3
    measure "$@" && row "$bench_label" "$(awk "BEGIN { ratio = $bench_peer / $seconds
        printf \"%.1f× the peer's %.3f s (target %s×%s)\", ratio, $bench_peer, $bench_target,
               (ratio < $bench_target ? \", MISSED\" : \"\") }")"
}

# growth LABEL N COMMAND...: with N and then ten times N as the last argument.
growth() {
    bench_label=$1 bench_size=$2
    shift 2
    measure "$@" "$bench_size" && bench_small=$seconds && measure "$@" $((10 * bench_size)) &&
        row "$bench_label" "$(awk "BEGIN { printf \"n = %d, %.1f× the time of a tenth\",
                                                  10 * $bench_size, $seconds / $bench_small }")"
}

# scaling LABEL COMMAND...: the wall-clock gain of a second thread.
scaling() {
    bench_label=$1
    shift
    measure "$@" --threads 1 && bench_alone=$wall_seconds && measure "$@" --threads 2 &&
        row "$bench_label" "$(awk "BEGIN { printf \"two threads are %.2f× as fast as one\",
                                                  $bench_alone / $wall_seconds }")"
}

for suite in "$suites"/*.sh; do
    name=$(basename "$suite" .sh)
    case " ${*:-$name} " in *" $name "*) ;; *) continue ;; esac
    printf '\n== %s\n' "$name"
    mkdir "$bench_scratch/$name"
    # shellcheck disable=SC1090
    (cd "$bench_scratch/$name" && . "$suite")
done
[ ! -e "$bench_scratch/failed" ]
