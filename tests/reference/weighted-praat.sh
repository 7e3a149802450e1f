#!/bin/sh
# Each of Praat's decision strategies: its sampled output distributions against our probabilities.
set -e
proportio=$1
command -v praat >/dev/null || { echo "skipped: praat is missing"; exit 0; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cat >sample.praat <<'END'
form Sample
    real Noise 2
endform
Read from file: "grammar.OTGrammar"
random_initializeWithSeedUnsafelyButPredictably (1)
To output Distributions: 100000, noise
for row to 4
    count = Get value: row, 1
    appendInfoLine: count / 100000
endfor
END

cat >compare.ot <<'END'
let t = read_tableaux("grammar.OTGrammar", ranking: "free")[1] under read_grammar("grammar.OTGrammar")
for i in 1..4
  expect prob(t, candidates(t)[i]) ~ number(args[i]) within 0.008
end
END

for strategy in OptimalityTheory HarmonicGrammar LinearOT PositiveHG ExponentialHG \
    MaximumEntropy ExponentialMaximumEntropy; do
    cat >grammar.OTGrammar <<END
"ooTextFile"
"OTGrammar 2"
<$strategy> 0
4 "A" 1.5 1.5 1 "B" 0.5 0.5 1 "C" -0.5 -0.5 1 "D" 1 1 1
0
1 "input" 4 "a" 1 0 0 0 "b" 0 1 1 0 "c" 0 0 2 1 "d" 1 0 1 0
END
    case $strategy in *Entropy) noise=0 ;; *) noise=2 ;; esac
    # shellcheck disable=SC2046
    "$proportio" compare.ot $(praat --no-pref-files --run sample.praat $noise)
done
