# Ranking arguments, typologies and fitted strata.
# shellcheck shell=sh disable=SC2154

# The Rust port of OTSoft lists these 25,943 languages, without volumes, in 3.0 s on such a machine.
random=$data/data/ot/random_20x5x12.txt
if have "$random"; then
    versus "typology of random_20x5x12 with r-volumes" 10 3.0 "$proportio" -e \
        "expect sum(typology(read_tableaux(\"$random\")).volume) == 1"
    versus "the same, printing every language's winners and volume" 10 3.0 "$proportio" -e \
        "show {[winners: l.winners, volume: l.volume] for l in typology(read_tableaux(\"$random\"))}"
    report "the same, printing the ranking conditions too" "$proportio" -e \
        "show typology(read_tableaux(\"$random\"))"
fi

finnish=$data/data/ot/otsoft_anttila_finnish.txt
if have "$finnish"; then
    report "best_rankings, exhaustive, 11 constraints" "$proportio" -e \
        "show best_rankings(read_tableaux(\"$finnish\"), method: \"exhaustive\")"
fi

# tableaux INPUTS CANDIDATES CONSTRAINTS: random marks, with the winners of C1 ≫ C2 ≫ ...
tableaux() {
    awk -v inputs="$1" -v rivals="$2" -v width="$3" 'BEGIN {
        srand(1); printf "\t\t"; for (j = 1; j <= width; j++) printf "\tC%d", j; print ""
        for (i = 1; i <= inputs; i++) {
            split("", seen); best = 1
            for (k = 1; k <= rivals; k++) {
                do { row[k] = ""; for (j = 1; j <= width; j++) row[k] = row[k] "\t" int(3 * rand()) }
                while (row[k] in seen)
                seen[row[k]]; if (row[k] < row[best]) best = k
            }
            for (k = 1; k <= rivals; k++) printf "%s\tc%d\t%d%s\n", k == 1 ? "i" i : "", k, k == best, row[k]
        } }'
}

# grow LABEL N CANDIDATES CONSTRAINTS EXPRESSION: on N inputs and on ten times as many.
grow() {
    tableaux "$2" "$3" "$4" >"$2.txt"
    tableaux $((10 * $2)) "$3" "$4" >$((10 * $2)).txt
    growth "$1 ($3 candidates, $4 constraints)" "$2" "$proportio" -e \
        "let ts = read_tableaux(args[1] + \".txt\")
         let result = $5"
}

grow "observe and observed" 2000 10 20 "observe(ts, observed(ts))"
grow predictions 500 10 20 "predictions(ts)"
grow log_likelihood 500 10 20 "log_likelihood(ts)"
grow consistent 2000 10 20 "consistent(ts)"
grow rcd 2000 10 20 "rcd(ts)"
grow "rcd, BCD" 2000 10 20 'rcd(ts, bias: "bcd", faithfulness: {"C" + text(2 * j) for j in 1..10})'
grow "rcd, LFCD" 2000 10 20 'rcd(ts, bias: "lfcd", faithfulness: {"C" + text(2 * j) for j in 1..10})'
grow ercs 2000 10 20 "ercs(ts)"
grow "ercs, minimal" 2000 10 20 "ercs(ts, minimal: true)"
grow necessary 2000 10 20 "necessary(ts)"
grow conflict 2000 10 20 'conflict(ts under "C9" >> "C8")'
grow contenders 200 100 8 "contenders(ts)"
grow bounded 200 100 8 "bounded(ts)"
grow typology 100 5 7 "typology(ts)"
grow "t_order, which compares all pairs" 50 5 12 "t_order(ts)"
grow best_rankings 20 3 8 "best_rankings(ts)"
