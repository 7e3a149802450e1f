#!/bin/sh
# Every pointer count that Algorithm::AM and the Weka plug-in give. Usage: am.sh PROPORTIO SHARED
set -eu
proportio=$1
data=$(cd "$2/data/exemplars" && pwd)
expected=$2/expected/exemplars
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Both sides become a line "item what count" for each count.
cat > "$scratch/counts.ot" <<'SCRIPT'
let o = read_exemplars(args[1])
let model = aml(o, pointers: args[3], nulls: args[4])
let results = if args[2] == "" then evaluate(model) else evaluate(model, read_exemplars(args[2]))
let words = entries(o).word
for i in 1..length(results)
  let d = results[i].distribution
  fn line(what, count) = join({text(i - 1), what, text(count)}, by: " ")
  let lines = {line("observed", results[i].observed), line("total", sum(d.support))} +
              {line("outcome " + x, support(d, x)) for x in d.outcome}
  if args[5] == "set"
    let set = analogs(d)
    lines = lines + {line("exemplar " + text(j - 1), a.weight)
                     for j in 1..length(words) for a in set if a.word == words[j]}
  end
  show join(lines, by: "\n")
end
SCRIPT

# check EXPECTED TRAIN TEST POINTERS NULLS SET
check() {
    awk -F'\t' 'NR == 1 { next }
        $1 != "#set" { item = $1; print item, "observed", $2; print item, "total", $3 }
        { for (i = $1 == "#set" ? 2 : 4; i <= NF; i++) {
              split($i, pair, "=")
              print item, $1 == "#set" ? "exemplar" : "outcome", pair[1], pair[2] } }' \
        "$expected/$1" | sort > "$scratch/expected"
    "$proportio" "$scratch/counts.ot" "$data/$2" "${3:+$data/$3}" "$4" "$5" "$6" > "$scratch/all"
    awk 'NR == FNR { listed[$1]; next } $1 in listed' "$scratch/expected" "$scratch/all" |
        sort | diff "$scratch/expected" -
    echo "$1: $(grep -c total "$scratch/expected") items match"
}

check finnverb.loo.tsv finnverb.txt "" quadratic ignore totals
check finnverb.loo.linear.tsv finnverb.txt "" linear ignore totals
check finnverb.loo.include-nulls.tsv finnverb.txt "" quadratic match totals
check finnverb.loo.set.tsv finnverb.txt "" quadratic ignore set
check dimin.test.tsv dimin.train dimin.test quadratic ignore totals
check dimin.test.include-nulls.tsv dimin.train dimin.test quadratic match totals
check soybean.test.tsv soybean.data soybean.test quadratic ignore set
check soybean.loo.step100.tsv soybean.data "" quadratic ignore totals
check spanish_stress.loo.tsv spanish_stress.arff "" quadratic ignore totals
check audiology_14rows.loo.weka.tsv audiology_14rows.am "" quadratic ignore totals
