# shellcheck shell=sh disable=SC2154
# Segments, patterns, the GCM and GEN.

if have "$data/data/english/verbs.tsv"; then
    set -- "$data/data/english/segments.tsv" "$data/data/english/verbs.tsv"
    measure "$build/tests/bench/plain_gcm" "$@"
    versus "gcm leave-one-out, 4,253 verbs, against a plain loop" 5 "$seconds" \
        "$proportio" "$suites/segments/english.ot" "$@"
    report "gcm leave-one-out, ten values of s" \
        "$proportio" "$suites/segments/english.ot" "$@" .1 .2 .3 .4 .5 .6 .7 .8 .9 1
fi

report "similarity over all of ipa" "$proportio" -e 'show similarity("p", "b")'
report "gen_forms, about a million candidates" "$proportio" -e \
    'show length(gen_forms("patakalimun", delete: 2, insert: 4, epenthetic: "ʔ ə"))'

for task in parse natural_class describe_class similarity distance alignment syllables slots \
    change realize solve matches long_text classes replace rewrite gcm faithfulness ban correspondence; do
    growth "$task" 10000 "$proportio" "$suites/segments/growth.ot" "$task"
done
for task in segments extend gen_forms textbook; do
    growth "$task" 1000 "$proportio" "$suites/segments/growth.ot" "$task"
done
