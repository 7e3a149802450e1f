#!/bin/sh
# TiMBL's answer is among the winners of nearest on every item, with the same votes: in the stored
# runs and, if timbl is installed, under its other options. Usage: timbl.sh PROPORTIO SHARED
set -eu
proportio=$1
data=$(cd "$2/data/exemplars" && pwd)
expected=$2/expected/exemplars
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# check TIMBL_OUTPUT TRAIN TEST OPTIONS
check() {
    cat > "$scratch/votes.ot" <<SCRIPT
let model = nearest(read_exemplars(args[1]), $4)
for r in if args[2] == "" then evaluate(model) else evaluate(model, read_exemplars(args[2]))
  let d = r.distribution
  show "," + join(r.predicted, by: ",") + ", " +
       join({x + " " + text(round(support(d, x), digits: 9)) for x in d.outcome}, by: " ")
end
SCRIPT
    "$proportio" "$scratch/votes.ot" "$data/$2" "${3:+$data/$3}" | sed '/^$/d; s/≈//g' > "$scratch/ours"
    sed 's/^[^ ]*,\([^ ,]*\) { \(.*\) }.*/\1 \2/; s/,//g' "$1" | paste - "$scratch/ours" |
        awk -F'\t' -v label="$2 ($4)" '{
            n = split($1, theirs, " "); m = split($2, ours, " ")
            split("", gaps); split("", sizes)
            for (i = 2; i < n; i += 2) { gaps[theirs[i]] = sizes[theirs[i]] = theirs[i + 1] }
            for (i = 2; i < m; i += 2) { gaps[ours[i]] -= ours[i + 1] }
            wrong = !index(ours[1], "," theirs[1] ",")
            for (x in gaps) { wrong += gaps[x] ^ 2 > (1e-5 * sizes[x] + 1e-8) ^ 2 }
            if (wrong) { print "item " NR ": " $0; failures++ }
        } END { print label ": " NR - failures " of " NR " items match"; exit failures > 0 || NR == 0 }'
}

check "$expected/timbl.dimin.test.out" dimin.train dimin.test 'k: 1'
check "$expected/timbl.dimin.test.w0.out" dimin.train dimin.test 'weighting: "none"'
check "$expected/timbl.dimin.test.mvdm.k3.out" dimin.train dimin.test 'k: 3, metric: "mvdm"'
check "$expected/timbl.finnverb.loo.out" finnverb.txt "" 'k: 1'

if ! command -v timbl > /dev/null; then
    echo "skipped: the runs of timbl itself"
    exit 0
fi

# rerun OPTIONS TIMBL_OPTION...
rerun() {
    options=$1
    shift
    timbl -f "$data/dimin.train" -t "$data/dimin.test" -o "$scratch/timbl.out" +v db "$@" > /dev/null 2>&1
    check "$scratch/timbl.out" dimin.train dimin.test "$options"
}

rerun 'k: 5, weighting: "information gain"' -k5 -w2
rerun 'k: 3, decay: "inverse"' -k3 -dID
# Not -dIL: with -k4, TiMBL 6.5 prints undecayed votes for 647 of these 950 items.
rerun 'k: 7, decay: "exponential", alpha: 2' -k7 -dED:2
