# The exemplar models, beside TiMBL. The AM programs are not packaged: the fastest took 40.7 s on
# spanish_stress and 4.5 s on dimin, on a machine where TiMBL took 1.2 s on spanish_stress.

# generate ROWS SEED: ten features with skewed values; the outcome follows two of them, with noise.
generate() {
    awk -v rows="$1" -v seed="$2" 'BEGIN {
        srand(seed)
        for (row = 0; row < rows; row++) {
            for (f = 1; f <= 10; f++) { v[f] = int(rand() ^ 3 * 2 * (f + 1)); printf "v%d,", v[f] }
            print "c" (rand() < 0.1 ? int(rand() * 5) : (v[3] + v[8]) % 5)
        } }'
}
for rows in 5000 50000; do
    generate "$rows" 1 > "$rows.data"
done
generate 5000 2 > generated.test

script=$suites/exemplars/evaluate.ot

# beside_timbl LABEL MODEL TRAIN TEST TIMBL_OPTIONS
beside_timbl() {
    # shellcheck disable=SC2086
    measure timbl -f "$3" -t "$4" -o timbl.out $5 &&
        versus "$1" 1 "$seconds" "$proportio" "$script" "$2" "$3" "$4"
}

if have "$data/data/exemplars"; then
    files=$data/data/exemplars
    versus "aml, spanish_stress leave-one-out (AM's stated time)" 200 40.7 \
        "$proportio" "$script" aml "$files/spanish_stress.arff"
    versus "aml, dimin's 950 test items (AM's stated time)" 150 4.5 \
        "$proportio" "$script" aml "$files/dimin.train" "$files/dimin.test"
    report "associator, spanish_stress leave-one-out" \
        "$proportio" "$script" associator "$files/spanish_stress.arff"
    scaling "aml, soybean leave-one-out" "$proportio" "$script" aml "$files/soybean.data"
    if have timbl; then
        tr -d '\r' < "$files/spanish_stress.arff" | grep -v '^[%@]' | grep , > "$PWD/spanish.data"
        measure timbl -f spanish.data -t leave_one_out -o timbl.out
        yardstick=$seconds
        versus "aml, spanish_stress leave-one-out (TiMBL)" 6 "$yardstick" \
            "$proportio" "$script" aml "$files/spanish_stress.arff"
        versus "aml, all of soybean (TiMBL on spanish_stress)" 1 "$yardstick" \
            "$proportio" "$script" aml "$files/soybean.data"
        versus "aml, all of audiology (TiMBL on spanish_stress)" 1 "$yardstick" \
            "$proportio" "$script" aml "$files/audiology.arff"
        versus "nearest, spanish_stress leave-one-out (TiMBL)" 3 "$yardstick" \
            "$proportio" "$script" nearest "$files/spanish_stress.arff"
        beside_timbl "nearest, dimin (TiMBL)" nearest "$files/dimin.train" "$files/dimin.test" ""
        beside_timbl "nearest with MVDM and k = 3, dimin (TiMBL)" mvdm \
            "$files/dimin.train" "$files/dimin.test" "-mM -k3"
    fi
fi
if have timbl; then
    beside_timbl "nearest, 50,000 exemplars and 5,000 items (TiMBL)" nearest \
        "$PWD/50000.data" "$PWD/generated.test" ""
    beside_timbl "nearest without weights, 5,000 and 5,000 (TiMBL)" unweighted \
        "$PWD/5000.data" "$PWD/generated.test" -w0
fi

grow() {
    growth "$1" 5000 "$proportio" "$suites/exemplars/growth.ot" "$2" "$PWD"
}
grow "associator leave-one-out, accuracy, confusion" associator
grow "evaluate in 10 folds" folds
grow "probability_error, euclidean_error" errors
grow "aml on 200 items" aml
grow "nearest leave-one-out" nearest
grow "network, 100 epochs" network
grow "analogs, gangs, explain, weights" analogs
grow "select_features" selection
