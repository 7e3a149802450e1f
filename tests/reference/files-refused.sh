#!/bin/sh
# The two data files that cannot be read as they are get a message with the cause.
set -eu
proportio=$1
data=$2/data

refused() {
    status=0
    message=$("$proportio" -e "show $1" 2>&1) || status=$?
    [ "$status" -eq 2 ] && printf '%s\n' "$message" | grep -q "$2" && return
    printf '%s\n' "$message"
    exit 1
}

refused "read_tableaux(\"$data/ot/praat_ilokano_handedited.OTGrammar\")" \
    'OTGrammar:6: column 1: the file declares 9 constraints here, but lists 11'
refused "read_exemplars(\"$data/english/CELEXFull.in\")" 'CELEXFull.in:10: .*encoding:'
