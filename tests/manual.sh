#!/bin/sh
# Checks the manual against the program: every name in the library has a row in a table, which
# names each of its parameters; every option is in the manual and the man page; every link leads
# somewhere; and every script of the two papers is on their page.
proportio=${1:-$PROPORTIO}
top=$(cd "$(dirname "$0")/.." && pwd)
pages=$(find "$top/README.md" "$top/doc" -name '*.md')

check_library() {
    # shellcheck disable=SC2086
    rows=$(grep -h '^| `' $pages | sed 's/\\|//g' | cut -d '|' -f 2)
    "$proportio" -e 'for name in library; help(name); end' | grep '^[A-Za-z_]*\((\|$\)' | grep . |
        while IFS= read -r call; do
            name=${call%%(*}
            row=$(printf '%s\n' "$rows" | grep "\`${name}[(\`]") || echo "no row for $name"
            for parameter in $(printf '%s\n' "$call" | sed 's/"[^"]*"//g' | grep -o '[a-z_]*:'); do
                printf '%s\n' "${row:-$parameter}" | grep -qw "${parameter%:}" ||
                    echo "the row for $name lacks $parameter"
            done
        done
}

check_options() {
    for option in $("$proportio" --help | grep -o -e '--[a-z]*'); do
        grep -q -e "$option" "$top/doc/command-line.md" || echo "the manual lacks $option"
        sed 's/\\-/-/g' "$top/doc/proportio.1" | grep -q -e "$option" || echo "the man page lacks $option"
    done
}

check_links() {
    for page in $pages; do
        grep -o '\]([a-zA-Z.][^):# ]*\(#[^) ]*\)\?)' "$page" | sed 's/^](//; s/[#)].*//' | grep '[./]' |
            while IFS= read -r link; do
                [ -e "$(dirname "$page")/$link" ] || echo "$page links to $link, which is missing"
            done
        case $page in "$top/README.md") continue ;; esac
        grep -qF "(${page#"$top"/})" "$top/README.md" || echo "the README does not list $page"
    done
}

check_papers() {
    for script in "$top"/examples/myers/*.ot "$top"/examples/albright/*.ot; do
        grep -qF "${script#"$top"/}" "$top/doc/papers.md" || echo "papers.md lacks $script"
    done
}

! { check_library; check_options; check_links; check_papers; } 2>&1 | grep .
