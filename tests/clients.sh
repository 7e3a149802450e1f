#!/bin/sh
# Runs the Python and R examples of doc/r-and-python.md, which check their own results.
# Usage: tests/clients.sh BINARY     Needs python3, Rscript and R's jsonlite.
set -eu

[ $# -eq 1 ] || { echo "usage: $0 BINARY" >&2; exit 2; }
PATH=$(cd "$(dirname "$1")" && pwd):$PATH
page=$(cd "$(dirname "$0")/../doc" && pwd)/r-and-python.md
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# extract FENCE FILE
extract() {
    awk -v fence="$1" '/^```/ { inside = substr($0, 4) == fence; next } inside' "$page" >"$2"
    test -s "$2"
}

extract "file deletion.ot" deletion.ot
extract python client.py
extract r client.R
python3 client.py
Rscript client.R
echo "clients: Python and R read the results"
