# The interpreter's own work, beside CPython on the same tasks.
python=
# Debian's own, which is faster than a plain build of the same version.
have /usr/bin/python3 && python=/usr/bin/python3

for pair in comprehension:1000000 loop:1000000 calls:1000000 inexact:1000000 bundles:1000000 \
    grow:1000000 text:1000000 sort:100000 unique:100000 members:100000 lookup:100000 \
    group:100000 wider:100000 fractions:100000; do
    task=${pair%:*} size=${pair#*:}
    if [ -n "$python" ] && measure "$python" "$suites/interpreter/tasks.py" "$task" "$size"; then
        ours=$("$proportio" "$suites/interpreter/tasks.ot" "$task" "$size")
        [ "$ours" = "$("$python" "$suites/interpreter/tasks.py" "$task" "$size")" ] ||
            fail "$task gives another answer in Python"
        versus "$task, n = $size, against CPython" 1 "$seconds" \
            "$proportio" "$suites/interpreter/tasks.ot" "$task" "$size"
    fi
    growth "$task" 100000 "$proportio" "$suites/interpreter/tasks.ot" "$task"
done

for task in numbers summaries product shuffle position trim; do
    growth "$task" 100000 "$proportio" "$suites/interpreter/growth.ot" "$task"
done
