# shellcheck shell=sh disable=SC2154
# Weighted grammars, statistics and plots.

hungarian=$data/data/ot/otsoft_hungarian_wug.txt
finnish=$data/data/ot/otsoft_anttila_finnish.txt

# maxent.ot's 13.3 s was measured once, on this kind of machine.
have "$hungarian" &&
    versus "maxent, Hungarian" 300 13.3 "$proportio" -e 'show maxent(read_tableaux(args[1]))' "$hungarian"

if have "$finnish" && have praat; then
    "$proportio" -e 'let ts = read_tableaux(args[1])
                     save(ts, "finnish.OTGrammar")
                     save(ts, "finnish.PairDistribution")' "$finnish"
    measure praat --no-pref-files --run "$suites/weighted/gla.praat" "$PWD/finnish" &&
        versus "gla, Finnish, 400,000 data" 4 "$seconds" "$proportio" -e 'show gla(read_tableaux(args[1]))' "$finnish"
fi

# on_tableaux LABEL KIND CODE N: growth on N and 10 × N generated tableaux, which CODE calls ts.
on_tableaux() {
    for count in "$4" $((10 * $4)); do
        awk -v kind="$2" -v count="$count" -f "$suites/weighted/tableaux.awk" >"$count.txt"
    done
    growth "$1, n tableaux of 10 × 20" "$4" "$proportio" -e "let ts = read_tableaux(args[1] + \"/\" + args[2] + \".txt\")
        let w = {[constraint: \"C\" + text(j), weight: j / 4] for j in 1..20}
        show $3" "$PWD"
}
on_tableaux "reading alone" varying 'length(ts)' 1000
on_tableaux "harmonic" categorical 'harmonic(ts)' 1000
on_tableaux "maxent" varying 'maxent(ts, sigma: 10)' 1000
on_tableaux "aic and bic" varying '{f(maxent(ts, sigma: 10)) for f in {aic, bic}}' 1000
on_tableaux "maxent with infinite weights" categorical 'maxent(ts)' 1000
on_tableaux "maxent with hidden structure" hidden 'maxent(ts, sigma: 10)' 1000
on_tableaux "gla, 100 n data" varying 'gla(ts, data: 100 * length(ts))' 1000
on_tableaux "gla for noisy HG, 100 n data" varying 'gla(ts, model: "noisy", data: 100 * length(ts))' 1000
on_tableaux "under Harmonic Grammar" varying 'log_likelihood(ts under grammar(w))' 1000
on_tableaux "under MaxEnt" varying 'log_likelihood(ts under grammar(w, model: "maxent"))' 1000
on_tableaux "under Stochastic OT" varying 'log_likelihood(ts under grammar(w, model: "stochastic"))' 100
on_tableaux "under noisy HG" varying 'log_likelihood(ts under grammar(w, model: "noisy"))' 5

awk -v kind=categorical -v count=1000 -v width=200 -f "$suites/weighted/tableaux.awk" >wide.txt
report "harmonic, 200 dense constraints" "$proportio" -e 'show harmonic(read_tableaux(args[1]))' wide.txt

for task in table pearson spearman regress svg tex txt labels; do
    growth "$task: n rows" 10000 "$proportio" "$suites/weighted/rows.ot" $task "$PWD"
done
