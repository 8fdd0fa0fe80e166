#!/usr/bin/env bash
# The checks behind `./dev lint`, which puts their tools on PATH. Usage: lint.sh BUILD_FOLDER JOBS [--fix]
set -euo pipefail
build=$1
jobs=$2
cd "$(dirname "$0")/.."

mapfile -t code < <(find include src apps tests bench fuzz examples -name '*.cpp' -o -name '*.hpp' | sort)
mapfile -t scripts < <(echo dev && echo .ci/run && find scripts tests bench -name '*.sh' | sort)

echo "clang-format: ${#code[@]} files"
if [[ ${3:-} == --fix ]]; then clang-format -i "${code[@]}"; fi
clang-format --dry-run --Werror "${code[@]}"

echo "shellcheck: ${#scripts[@]} files"
shellcheck "${scripts[@]}"

echo "biome and tsc: the pages' scripts"
if [[ ${3:-} == --fix ]]; then (cd web && node_modules/.bin/biome check --write); fi
(cd web && node_modules/.bin/biome ci --error-on-warnings)
for project in web/types/*.json; do web/node_modules/.bin/tsc --project "$project"; done

echo "actionlint"
actionlint .github/workflows/*.yml

echo "layers"
scripts/check-layers.sh .

# What the compiler is given: whole folders in a unity build, and not a benchmark's peer that is not installed.
mapfile -t sources < <(sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' "$build/compile_commands.json" |
  grep -v '/embedded_' | sort -u)
echo "clang-tidy: ${#sources[@]} translation units"
# Clang must read the standard library of the compiler that builds, and needs to see only one SIMD target.
# Deprecations are left to that compiler: Clang also reports those inside RapidCheck's headers.
sysroot=$(c++ -print-sysroot)
gcc_folder=$(dirname "$(c++ -print-libgcc-file-name)")
printf '%s\n' "${sources[@]}" | xargs -d '\n' -P "$jobs" -n 1 clang-tidy -p "$build" --config-file=.clang-tidy --quiet \
  --extra-arg="--sysroot=$sysroot" --extra-arg="--gcc-install-dir=$gcc_folder" \
  --extra-arg="-isystem$(dirname "$(command -v c++)")/../include" \
  --extra-arg=-DHWY_COMPILE_ONLY_STATIC --extra-arg=-Wno-unknown-warning-option \
  --extra-arg=-Wno-deprecated-declarations
echo "lint passed"
