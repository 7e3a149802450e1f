# Reading and writing files.
# shellcheck shell=sh disable=SC2154

# make_files N: each format with N rows or candidates.
make_files() {
    awk -v n="$1" 'BEGIN {
        srand(1)
        csv = n ".csv"; otsoft = n ".txt"; am = n ".am"
        print "word,class,tokens,rate,outcome" > csv
        print "\t\t\tA\tB\tC\tD\tE\tF" > otsoft
        for (i = 0; i < n; i++) {
            outcome = substr("ABCDE", 1 + int(5 * rand()), 1)
            printf "w%d,class%d,%d,%.4f,%s\n", i, 20 * rand(), 5000 * rand(), rand(), outcome > csv
            printf "%s\tout%d\t%d", i % 10 ? "" : "in" i, i, 9 * rand() > otsoft
            for (j = 0; j < 6; j++) printf "\t%d", 3 * rand() > otsoft
            print "" > otsoft
            printf "%s , %d %d %d %d\n", outcome, 9 * rand(), 9 * rand(), 9 * rand(), 9 * rand() > am
        }
    }'
}

make_files 1000000
if have Rscript && measure Rscript -e 'x <- read.csv("1000000.csv")'; then
    versus "read: a million rows, against R's read.csv" 1 "$seconds" \
        "$proportio" -e 'expect length(read("1000000.csv")) == 1000000'
fi
# memory FILE USE LABEL
memory() {
    measure "$proportio" -e "let t = read(\"$1\"); show $2" &&
        row "read: a million $3, then $2" "$(awk "BEGIN { printf \"%.1f× the file's size\",
            $megabytes * 1048576 / $(wc -c <"$1") }")"
}
awk 'BEGIN { print "a,b,c,d"; for (i = 0; i < 1000000; i++) print i % 7 "," i % 9 "," i % 5 "," 10 + i % 89 }' >short.csv
for use in 'length(t)' 't[1]'; do
    memory 1000000.csv "$use" rows
    memory short.csv "$use" 'rows of nine bytes'
done

for n in 20000 200000; do
    make_files $n
    "$proportio" --quiet "$suites/files/convert.ot" "$PWD" $n
done
for job in read read_xlsx read_tableaux read_praat read_grammar tableaux read_am read_arff \
    exemplars words save_csv save_xlsx save_otsoft save_praat save_arff; do
    growth "$job" 20000 "$proportio" "$suites/files/jobs.ot" "$PWD" $job
done
growth read_ranking 100 "$proportio" "$suites/files/apriori.ot" "$PWD"
