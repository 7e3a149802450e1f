#!/bin/sh
# Usage: repl.sh PROPORTIO. Drives the REPL in a real terminal, which tmux provides.
set -eu
proportio=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
scratch=$(mktemp -d)
terminal() { tmux -u -S "$scratch/socket" "$@"; }
trap 'terminal kill-server 2>/dev/null || :; rm -rf "$scratch"' EXIT
passed=0

start() {
    terminal send-keys "clear; XDG_DATA_HOME='$scratch' LC_ALL=C '$proportio'; echo status \$?" Enter
    await '^Proportio'
}

# await PATTERN: waits until a line of the screen matches.
await() {
    for _ in $(seq 600); do
        if terminal capture-pane -p | grep -q -e "$1"; then
            passed=$((passed + 1))
            return
        fi
        sleep 0.1
    done
    echo "FAIL: nothing matches $1 on this screen:"
    terminal capture-pane -p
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
await '^looping$'
terminal send-keys C-c
await 'error: interrupted'
enter 'twice(frequency) + 1'
await '^83$'

enter 'length({'
await '^… $\|^…$'
terminal send-keys -l '"abandoned"'
await 'abandoned'
terminal send-keys C-c
sleep 0.3
enter '1000 + 234'
await '^1234$'
terminal send-keys C-d
await '^status 0$'

start
terminal send-keys Up
await '^> 1000 + 234$'
echo "$passed passed, 0 failed"
