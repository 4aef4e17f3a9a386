#!/usr/bin/env bash
# Fails if the last ctest run skipped a test for any reason but the optional data or a single core.
# `./run test` installs every package in packages.txt, so no other reason is valid.
# Usage: check-skips.sh BUILD_DIRECTORY
set -euo pipefail

skips=$(sed -En '/requires (the shared directory|at least two threads)/d; /^SKIP +:/p' \
    "$1/Testing/Temporary/LastTest.log")
if [[ -n $skips ]]; then
    printf 'Tests were skipped for want of a package:\n%s\n' "$skips" >&2
    exit 1
fi
