# `count` random tableaux in OTSoft's format. The winners are those of a Harmonic Grammar if `kind`
# is "categorical", and otherwise drawn from a MaxEnt grammar; with "hidden", labels come in pairs.
# They have `width` constraints, or 20.
BEGIN {
    srand(1)
    if (!width) width = 20
    for (j = 1; j <= width; j++) names = names "\tC" j
    printf "\t\t%s\n\t\t%s\n", names, names
    for (i = 1; i <= count; i++) {
        for (c = 1; c <= 10; c++) {
            penalty[c] = kind == "categorical" ? 0 : log(-log(1 - rand()))
            marks[c] = ""
            for (j = 1; j <= width; j++) {
                mark = j == c ? 2 : rand() < 0.3
                penalty[c] += mark * sqrt(j + 0.3)
                marks[c] = marks[c] "\t" mark
            }
            if (c == 1 || penalty[c] < penalty[best]) best = c
        }
        for (c = 1; c <= 10; c++)
            printf "%s\tc%d\t%d%s\n", c == 1 ? "i" i : "", kind == "hidden" ? c % 5 : c, c == best, marks[c]
    }
}
