#!/bin/sh
# Usage: embed.sh DIRECTORY. Writes the .ot files under it as the C table `library_files`.
set -e
cd "$1"
echo '#include "builtins/library.h"'
echo 'const LibraryFile library_files[] = {'
for file in $(find . -name '*.ot' | LC_ALL=C sort); do
    echo "{\"${file#./}\","
    sed 's/[\\"?]/\\&/g; s/^/"/; s/$/\\n"/' "$file"
    echo '},'
done
echo '{0}};'
