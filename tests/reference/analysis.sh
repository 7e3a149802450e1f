#!/bin/sh
# OTSoft 2.7's strata, ranking arguments, typologies and T-orders, and independent r-volumes.
# Its reports are turned into tables here, and analysis/compare.ot compares them.
set -eu
proportio=$1
folder=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# extract REPORT NAME HEADER PROGRAM: the program sees fields between runs of two or more blanks.
extract() {
    {
        echo "$3" | tr ' ' '\t'
        tr -d '\r' <"$folder/expected/ot/$1.txt" | LC_ALL=C sed 's/^ *//; s/ *$//' |
            LC_ALL=C awk -F '  +' -v OFS='\t' "/^[0-9]\\. [A-Z]/ { section = \$0 } $4"
    } >"$scratch/$2.tsv"
}

# shellcheck disable=SC2016
{
    strata='/^Stratum #/ { level = substr($1, 10) }'
    for method in rcd bcd lfcd; do
        extract "ilokano_${method}_defaults" "$method" 'level constraint' \
            "$strata"' section ~ /Result/ && level && NF == 2 { print level, $1 }'
    done
    extract ilokano_rcd_defaults skeletal argument '/ >> / { print }'
    extract ilokano_rcd_mib informative argument '/ >> / { print }'

    for report in ilokano_ft_defaults tiny_ft_apriori; do
        extract $report "$report.languages" 'language input output' '
            section ~ /Summary/ && /^Output #/ { first = substr($1, 9) }
            section ~ /Summary/ && /^\// { n = split($0, cells, " +")
                for (i = 2; i <= n; i++) { sub(/^>/, "", cells[i]); print first + i - 2, cells[1], cells[i] } }'
        extract $report "$report.winners" 'input output wins' '
            section ~ /List of Winners/ && /^\// { input = substr($1, 1, length($1) - 1) }
            section ~ /List of Winners/ && /^\[/ { print input, substr($1, 1, length($1) - 1), $2 }'
        extract $report "$report.t_order" 'input output implied_input implied_output' '
            section ~ /T-orders/ && /^\// { print $1, $2, $3, $4 }'
    done
    extract ilokano_ft_full_listing grammars 'language level constraint' \
        "$strata"' /^OUTPUT SET #/ { language = substr($1, 13) + 0 } /\[= / { print language, level, $1 }'
}

"$proportio" "$(dirname "$0")/analysis/compare.ot" "$folder" "$scratch"
