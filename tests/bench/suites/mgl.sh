# shellcheck shell=sh disable=SC2154
# The Minimal Generalization Learner and base selection. The original learner is a Java program with
# no command line: its seconds were measured once, on a machine of the same kind.

if have "$data/data/english/verbs.tsv"; then
    set -- "$proportio" "$suites/mgl/english.ot" "$data"
    versus "mgl, 4,253 verbs and the wugs, against the original" 300 26.6 "$@" plain wugs
    versus "the same with phonology and impugnment" 100 30 "$@" full wugs
    report "mgl leave-one-out, 4,253 verbs" "$@" plain leave-one-out
    report "the same with phonology and impugnment" "$@" full leave-one-out
    report "mgl, every rule with impugnment" "$@" full rules
    report "proportio wug, 4,253 verbs" "$proportio" wug "$data/data/english/CELEXFull.in" \
        --encoding Macintosh
fi

for task in mgl impugnment leave-one-out infixes rules covers supporters variegation confidence \
    advantage compare_frequencies; do
    growth "$task" 4000 "$proportio" "$suites/mgl/growth.ot" "$task"
done
for task in predictability predicted_errors; do
    growth "$task" 400 "$proportio" "$suites/mgl/growth.ot" "$task"
done
growth bases 8 "$proportio" "$suites/mgl/growth.ot" bases
