# Rendering is linear in every format. The times include making the value.
for format in text markdown latex html json; do
    growth "a table of 6 columns as $format" 10000 "$proportio" --format $format "$suites/render/table.ot"
    growth "a tableau of 8 constraints as $format" 1000 "$proportio" --format $format "$suites/render/tableau.ot"
done
growth "hasse of a tree, as text" 900 "$proportio" "$suites/render/tree.ot"
if have dot; then
    growth "hasse of a tree, as SVG" 100 "$proportio" --format html "$suites/render/tree.ot"
fi
