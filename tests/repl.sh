#!/bin/sh
# Usage: repl.sh PROPORTIO. Drives the REPL in a real terminal, which tmux provides.
set -eu
proportio=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
scratch=$(mktemp -d)
terminal() { tmux -u -S "$scratch/socket" "$@"; }
trap 'terminal kill-server 2>/dev/null || :; rm -rf "$scratch"' EXIT
passed=0

start() {
    enter "clear; XDG_DATA_HOME='$scratch' LC_ALL=C '$proportio'; echo status \$?"
    await '^Proportio'
}

# await PATTERN [LAST]: waits until a line of the screen matches, and the last line matches LAST.
# That is the prompt by default, since keys that come before it bypass the line editor.
await() {
    for _ in $(seq 600); do
        screen=$(terminal capture-pane -p)
        if printf '%s\n' "$screen" | grep -q -e "$1" &&
            printf '%s\n' "$screen" | tail -n 1 | grep -q -e "${2-^> *$}"; then
            passed=$((passed + 1))
            return
        fi
        sleep 0.1
    done
    printf 'FAIL: nothing matches %s on this screen:\n%s\n' "$1" "$screen"
    exit 1
}

enter() {
    for line; do
        terminal send-keys -l -- "$line"
        terminal send-keys Enter
    done
}

terminal new-session -d -x 100 -y 200 sh
start
enter 'let frequency = 41' 'frequency + 1'
await '^42$'
enter 'fn twice(x)' 'return 2 * x' 'end' 'twice(frequency)'
await '^82$'
enter 'let t =' '| n |' '| 100 |' '| 23 |' '' 'sum(t.n)'
await '^123$'
enter '1 / 0'
await 'error: division by zero'
terminal send-keys -l 'frequen'
terminal send-keys Tab
enter ' * 1000'
await '^41000$'
terminal send-keys -l '"xɛ̃'
terminal send-keys BSpace
enter 'ə" + "!"'
await '^xə!$'
enter 'help(sort)'
await '^sort(xs, by'

enter 'show "looping"; for i in 1..10^7; for j in 1..10^7; frequency = frequency; end; end'
await '^looping$' .
terminal send-keys C-c
await 'error: interrupted'
enter 'twice(frequency) + 1'
await '^83$'

enter 'length({'
await 'length({' '^… *$'
terminal send-keys -l '"abandoned"'
await 'abandoned' 'abandoned'
terminal send-keys C-c
await 'abandoned'
enter '1000 + 234'
await '^1234$'
terminal send-keys C-d
await '^status 0$' .

start
terminal send-keys Up
await '^> 1000 + 234$' .
# It must have saved its history before its folder is removed.
terminal send-keys C-u C-d
await '^status 0$' .
echo "$passed passed, 0 failed"
