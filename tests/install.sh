#!/bin/sh
# Usage: install.sh BUILD
#
# Runs `make distcheck`. Then installs from the tarball and from a clone, deletes the sources, and
# runs an analysis from another directory.
set -eu
top=$(cd "$(dirname "$0")/.." && pwd)
build=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
jobs=$(getconf _NPROCESSORS_ONLN)

quietly() {
    "$@" >"$scratch/log" 2>&1 || { tail -n 80 "$scratch/log"; exit 1; }
}

install_and_try() {
    cd "$scratch/source"
    quietly ./configure --prefix="$scratch/$1" CFLAGS=-O0
    quietly make -j "$jobs" install
    cd /
    rm -rf "$scratch/source"
    test -s "$scratch/$1/share/man/man1/proportio.1"
    "$scratch/$1/bin/proportio" -e 'use textbook; expect tally({1, 1}).count == {2}'
    "$scratch/$1/bin/proportio" "$scratch/$1/share/doc/proportio/examples/myers/09-trigger-frequency.ot" |
        grep 'expectations hold'
}

quietly make -C "$build" -j "$jobs" distcheck DISTCHECK_CONFIGURE_FLAGS=CFLAGS=-O1
mkdir "$scratch/source"
tar -xzf "$build"/proportio-*.tar.gz -C "$scratch/source" --strip-components 1
install_and_try from-tarball

git clone -q "$top" "$scratch/source"
(cd "$scratch/source" && quietly autoreconf --install)
install_and_try from-clone
