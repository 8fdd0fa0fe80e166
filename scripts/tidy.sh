#!/usr/bin/env bash
# Runs clang-tidy on all that a build compiles. Usage: tidy.sh BUILD_FOLDER JOBS [PATTERN]
set -euo pipefail
build=$(realpath "$1")
jobs=$2
cd "$(dirname "$0")/.."

# What the compiler is given: whole folders in a unity build, and not a benchmark's peer that is not installed.
mapfile -t sources < <(sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' "$build/compile_commands.json" |
  grep -v '/embedded_' | grep -E "${3:-}" | sort -u)
echo "clang-tidy: ${#sources[@]} translation units"

# Clang must read the standard library of the compiler that builds, and needs to see only one SIMD target.
# Deprecations are left to that compiler: Clang also reports those inside RapidCheck's headers.
# The options that a precompiled header records are the same for all.
flags=(--no-default-config "--sysroot=$(c++ -print-sysroot)"
  "--gcc-install-dir=$(dirname "$(c++ -print-libgcc-file-name)")" "-isystem$(dirname "$(command -v c++)")/../include"
  -DHWY_COMPILE_ONLY_STATIC -Wno-unknown-warning-option -Wno-deprecated-declarations -O2 -fPIC -pthread)

# tidy -e|-v PATTERN: checks the sources that match, or those that do not.
tidy() {
  { printf '%s\n' "${sources[@]}" | grep -E "$1" "$2" || true; } |
    xargs -r -d '\n' -P "$jobs" -n 1 clang-tidy -p "$build" --config-file=.clang-tidy --quiet "${flags[@]/#/--extra-arg=}"
}

# Half of the time for a file above the host would go on reading the host's headers.
above_host='/(talus_(client|editor|sandbox|bench)|talus|(holdout|example)[a-z_]*|test_(host|client|editor|sandbox|holdout|audio|sim|store|elements))\.dir/'
tidy -v "$above_host"
printf '#include <%s>\n' algorithm talus/host/host.hpp talus/host/snapshot.hpp talus/sim/simulation.hpp >"$build/tidy.hpp"
clang++-22 "${flags[@]}" -std=c++23 -DNDEBUG -DFMT_SHARED -ffp-contract=off -fno-math-errno "-I$PWD/include" \
  -fpch-instantiate-templates -x c++-header "$build/tidy.hpp" -o "$build/tidy.pch"
flags+=(-include-pch "$build/tidy.pch")
tidy -e "$above_host"
