#!/bin/sh
# Compiles the LaTeX output, loads the HTML in a browser and converts the pictures; then checks what
# a reader would see.
# Usage: tests/typeset.sh BINARY [ENGINE...]     The default engine is pdflatex.
set -eu

[ $# -ge 1 ] || { echo "usage: $0 BINARY [ENGINE...]" >&2; exit 2; }
proportio=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
tests=$(cd "$(dirname "$0")" && pwd)
sample=$tests/typeset/sample.ot
shift
[ $# -gt 0 ] || set -- pdflatex
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "typeset: $*" >&2
    exit 1
}

# has FILE TEXT...: each text is in the file.
has() {
    file=$1
    shift
    for text; do
        grep -qF -- "$text" "$file" || fail "$file lacks: $text"
    done
}

# has_labels FILE PREFIX: the sample's awkward labels are in the file, each after the prefix.
has_labels() {
    # shellcheck disable=SC2016
    has "$1" "$2"'a\b{c}d%e' "$2"'&_<i>"q"|' "$2=1+2" "$2*[+F]" "$2"'[#$~^]' "$2--x,,y'\`" "$2"'&amp;\N'
}

# compile ENGINE NAME: leaves the text of NAME.pdf in NAME.txt.
compile() {
    "$1" -interaction=nonstopmode -halt-on-error "$2.tex" >"$2.out" ||
        { tail -20 "$2.out" >&2; fail "$1 cannot compile $2.tex"; }
    if grep -E '^(Missing character|Overfull)' "$2.log" >&2; then
        fail "$1 loses a character of $2.tex, or runs into the margin"
    fi
    pdftotext -raw "$2.pdf" "$2.txt"
}

"$proportio" --format latex "$sample" "$work/fragment.tex" >report.tex
{
    printf '%s\n' '\documentclass{article}' '\usepackage{lmodern}'
    grep '^\\usepackage' "$tests/../doc/output.md"
    printf '%s\n' '\begin{document}\input{fragment}\par\input{fragment}\end{document}'
} >article.tex
for engine; do
    compile "$engine" report
    has_labels report.txt ""
    has report.txt 'Tableaux & 100% of their {labels}' '/in_put/' '*!' '1/3 (0.3333)' \
        'row120 14400' 'cand60'
    compile "$engine" article
    has_labels article.txt ""
    echo "typeset: $engine compiles a report and a fragment"
done

"$proportio" --format html "$sample" | cat - "$tests/typeset/inspect.html" >report.html
sandbox=
[ "$(id -u)" != 0 ] || sandbox=--no-sandbox
"${BROWSER_PROGRAM:-chromium}" --headless $sandbox --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --user-data-dir="$work/profile" --dump-dom "file://$work/report.html" >dom.html 2>browser.log ||
    { cat browser.log >&2; fail "the browser cannot load the report"; }
sed -n 's/^FACTS //p' dom.html | base64 -d >page.txt
has_labels page.txt "text "
has_labels page.txt "drawn "
has page.txt 'text ˈt͡ʃʰɛ̃ːŋ' '☞' 'text A note with a_b and <b>.' 'text row120' 'rule dashed' \
    'background rgb(221, 221, 221)' 'small-caps NoCoda' 'pictures 3' 'links 0'
echo "typeset: the browser shows the report"

sed -n '/^let awkward/p' "$sample" >pictures.ot
cat >>pictures.ot <<'END'
for extension in {"pdf", "png", "dot"}
  save(hasse({[cell: x, base: "root"] for x in awkward}), "tree." + extension)
end
END
"$proportio" pictures.ot
pdftotext -raw tree.pdf tree.txt
has_labels tree.txt ""
has tree.png IHDR
dot -Tpdf -o restyled.pdf tree.dot
pdftotext -raw restyled.pdf restyled.txt
has_labels restyled.txt ""
echo "typeset: diagrams convert to PDF and PNG"
