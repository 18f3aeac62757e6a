#!/usr/bin/env bash
# manual.sh FERRY: the man page lists the options that --help does, with the same values.
ferry=$(realpath "$1")
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

"$ferry" --help | sed -n 's/^  \(-.*\)/\1/p' | sed 's/  .*//' >help
[[ -s help ]] || fail "--help lists no options"
sed -n '/^\.SH OPTIONS/,/^\.SH/ { /^\.TP/ { n; p } }' "$checkout/docs/ferry.1" |
    sed -E 's/^\.[BIR]+ //; s/\\-/-/g; s/ ?" ?([ ,])/\1/g; s/" ?//g' >manual
diff help manual || fail "docs/ferry.1 (>) is out of step with --help (<)"

need groff
for page in "$checkout"/docs/*.1; do
    prints '' sh -c "groff -man -ww -z '$page' 2>&1"
done
