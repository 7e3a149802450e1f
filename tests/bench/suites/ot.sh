# The exact engine beside Praat, and on generated tableaux, partial orders and analogies.
scripts=$suites/ot

against_praat() { # label, target, file, Praat script
    "$proportio" "$scripts/convert.ot" "$3" "$PWD/grammar.OTGrammar"
    measure praat --run "$scripts/$4" "$PWD/grammar.OTGrammar"
    versus "$1" "$2" "$seconds" "$proportio" "$scripts/solve.ot" "$3"
}

if have praat && have "$data/data/ot"; then
    against_praat "Ilokano, exact, against Praat's Measure typology" 100 \
        "$data/data/ot/otsoft_ilokano_hiatus.txt" typology.praat
    against_praat "200 x 10 x 30, exact, against Praat's 10,000 trials" 30 \
        "$data/data/ot/random_200x10x30.txt" sample.praat
    metrical=$data/data/ot/praat_ts2000_metrical.OTGrammar
    measure praat --run "$scripts/sample.praat" "$metrical"
    versus "15,344 metrical candidates, exact, against Praat's 10,000 trials" 20 "$seconds" \
        "$proportio" "$scripts/solve.ot" "$metrical"
fi

generate() { # kind, sizes
    awk -f "$scripts/generate.awk" -v kind="$1" -v sizes="${*:2}"
}

solve_random() { # label, constraints, candidates, percent blank, dominations, higher constraints
    generate tableaux 1 "$2" "$3" "$4" >tableau.txt
    generate ranking "$2" "$5" "$6" >ranking.tsv
    report "$1" "$proportio" "$scripts/ranked.ot" "$PWD/tableau.txt" "$PWD/ranking.tsv"
}

solve_random "partial order, 30 constraints x 30 candidates" 30 30 33 30 0
solve_random "two-level order, 40 x 30" 40 30 33 60 20
solve_random "dense, 60 x 100" 60 100 33 0 0
solve_random "70% blank, 30 x 100" 30 100 70 0 0
solve_random "70% blank, 40 x 50" 40 50 70 0 0
solve_random "90% blank, 40 x 100" 40 100 90 0 0
solve_random "95% blank, 60 x 50" 60 50 95 0 0
for blank in 70 90; do
    generate tableaux 1 60 100 $blank >tableau.txt
    report "refusing $blank% blank, 60 x 100" "$proportio" "$scripts/refused.ot" "$PWD/tableau.txt"
done

for words in 5000 50000; do
    generate lexicon $words >lexicon$words.tsv
done
for count in 300 3000; do
    generate tableaux $count 20 20 33 >tableaux$count.txt
done
report "analogy, 5,000 words x 12 features, a million tokens" \
    "$proportio" "$scripts/analogy.ot" "$PWD" free 5000
report "analogy, 40 binary outcome features" "$proportio" "$scripts/features.ot"
growth "analogy, prob and explain, by words" 5000 "$proportio" "$scripts/analogy.ot" "$PWD" free
growth "analogy, with every constraint ranked, by words" 5000 \
    "$proportio" "$scripts/analogy.ot" "$PWD" ranked
growth "gen, tableau, winners, candidates, marks and differences, by candidates" 10000 \
    "$proportio" "$scripts/wide.ot"
growth "distribution and constraints of a list, by tableaux" 300 "$proportio" "$scripts/many.ot" "$PWD"
growth "make_constraint, both, chain, under, strata and dominations, by constraints" 500 "$proportio" "$scripts/long.ot"
growth "distribution by sampling, by trials" 20000 "$proportio" "$scripts/sample.ot"
generate tableaux 100 30 100 33 >tableaux100.txt
scaling "a list of 100 tableaux, 30 x 100" "$proportio" "$scripts/many.ot" "$PWD" 100
