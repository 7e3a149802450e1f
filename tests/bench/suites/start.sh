# A short script, against Praat's time to start and print a number.
if have praat; then
    echo 'writeInfoLine: 1' >start.praat
    measure praat --run start.praat &&
        versus "a short script, against Praat's start" 10 "$seconds" \
            "$proportio" "$suites/../../../examples/myers/09-trigger-frequency.ot"
fi
report "a script that loads the part of the library written in the language" "$proportio" -e 'tally({1})'
