#!/usr/bin/env bash
# Fuzzes one parser under the address and undefined-behaviour sanitizers. Needs `./dev lint` once, for Clang.
# Usage: fuzz.sh TARGET SECONDS [SAMPLE_FOLDER...]
# TARGET is level, materials, script or stored (saves and recordings), which start from the project's own files, or for
# models any, vox, tdcz, qb, mts, schem, schematic, litematic, nbt or rules.
# Samples of the NBT formats must be gunzipped. What the fuzzer learns and finds stays in build/fuzz/TARGET/.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd -P)
tools=$root/.env/build
build=$root/build/fuzz
export TALUS_FUZZ=${1:?name a parser} PATH=$tools/bin:$PATH
seconds=${2:?give a number of seconds}
shift 2

flags="--no-default-config --sysroot=$(c++ -print-sysroot) --gcc-install-dir=$(dirname "$(c++ -print-libgcc-file-name)")"
flags+=" -isystem $tools/include -O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link"
flags+=" -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -DHWY_COMPILE_ONLY_STATIC"
cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$tools" \
  -DCMAKE_CXX_COMPILER="$root/.env/lint/bin/clang++" -DCMAKE_CXX_FLAGS="$flags" \
  -DCMAKE_EXE_LINKER_FLAGS="-L$tools/lib -Wl,-rpath,$tools/lib" \
  -DTALUS_FUZZ=ON -DTALUS_CLIENT=OFF -DTALUS_TESTS=OFF -DTALUS_BENCHMARKS=OFF -DTALUS_WARNINGS_AS_ERRORS=OFF
program=fuzz_read_$TALUS_FUZZ
longest=32768
case $TALUS_FUZZ in
  level) set -- "$root/assets/levels" "$@" ;;
  materials) set -- "$root/assets/materials" "$@" ;;
  script) set -- "$root/tests/fixtures" "$root/scripts/gallery" "$@" && longest=4096 ;;
  stored) set -- "$root/tests/fixtures/version-1" "$@" && longest=131072 ;;
  *) program=fuzz_read_model ;;
esac
cmake --build "$build" --target "$program"
mkdir -p "$build/$TALUS_FUZZ/corpus"
exec "$build/bin/$program" -max_total_time="$seconds" -max_len="$longest" -timeout=60 -malloc_limit_mb=1024 \
  -artifact_prefix="$build/$TALUS_FUZZ/" "$build/$TALUS_FUZZ/corpus" "$@"
