#!/bin/sh
# Workbooks that LibreOffice writes read like their sources, and our CSV cells stay text in it.
set -eu
proportio=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
command -v soffice >/dev/null || { echo "skipped: soffice is missing"; exit 0; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$2/data/ot/maxentot_persian_fleischhacker.csv" "$scratch/persian.csv"
cp "$2/data/spanish/verb_frequency.csv" "$scratch/verbs.csv"
cd "$scratch"

cat >write.ot <<'END'
save({[label: l, n: 0.29] for l in {"=1+1", "+F", "-ed", "@x", "t͡ʃ", "a\"b", "NA"}}, "labels.csv")
END
cat >check.ot <<'END'
expect read("labels.xlsx") == read("labels.csv")
expect read("verbs.xlsx") == read("verbs.csv")
fn contents(path) = {{distribution(t), observed(t)} for t in read_tableaux(path)}
expect contents("persian.xlsx") == contents("persian.csv")
END
"$proportio" --quiet write.ot
HOME=$scratch soffice --headless --infilter=CSV:44,34,76 --convert-to xlsx ./*.csv >/dev/null 2>&1
"$proportio" check.ot
