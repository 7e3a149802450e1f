# Seeded random data, the same under every awk.
function below(limit) {
    seed = seed * 48271 % 2147483647
    return int(seed / 2147483647 * limit)
}

# Every candidate has at least two marks, so that none wins outright.
function tableaux(count, columns, rows, blank,    t, i, j, line, first, second) {
    for (j = 0; j < columns; j++) line = line "\tC" j
    print "\t\t" line "\n\t\t" line
    for (t = 0; t < count; t++) {
        for (i = 0; i < rows; i++) {
            line = (i ? "" : "input" t) "\tc" i "\t0"
            first = second = -1
            for (j = 0; j < columns; j++) {
                marks[j] = below(100) < blank ? 0 : 1 + below(2)
                if (marks[j]) { second = first; first = j }
            }
            if (second < 0) marks[below(columns)] = marks[below(columns)] = 1
            for (j = 0; j < columns; j++) line = line "\t" marks[j]
            print line
        }
    }
}

# With `tops`, only the first so many constraints dominate, and only the others are dominated.
function ranking(columns, edges, tops,    a, b) {
    print "higher\tlower"
    while (edges > 0) {
        a = below(tops ? tops : columns)
        b = tops + below(columns - tops)
        if (a < b) { print "C" a "\tC" b; edges-- }
    }
}

function lexicon(words,    i, f, line) {
    for (f = 1; f <= 12; f++) line = line "\tF" f
    print "word\toutcome\ttokens" line
    for (i = 0; i < words; i++) {
        line = "w" i "\tx" below(8) "\t" 1 + below(400)
        for (f = 1; f <= 12; f++) line = line "\tv" below(4)
        print line
    }
}

BEGIN {
    seed = 20021
    split(sizes, n, " ")
    if (kind == "tableaux") tableaux(n[1], n[2], n[3], n[4])
    if (kind == "ranking") ranking(n[1], n[2], n[3] + 0)
    if (kind == "lexicon") lexicon(n[1])
}
