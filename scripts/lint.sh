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

scripts/tidy.sh "$build" "$jobs"
echo "lint passed"
