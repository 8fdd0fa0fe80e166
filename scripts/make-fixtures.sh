#!/usr/bin/env bash
# Makes tests/fixtures/version-N/ for the present version N of the save format. Usage: make-fixtures.sh [TALUS]
#
# Once a release has written version N, its folder stands for the files that users have, and is never made again.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
talus=$(realpath "${1:-$root/build/release/bin/talus}")
fixtures=$root/tests/fixtures
version=$(sed -n 's/.*store_format_version = \([0-9]*\);/\1/p' "$root/include/talus/store/saved_game.hpp")

mkdir -p "$fixtures/version-$version"
cd "$fixtures/version-$version"
rm -f world.talus play.replay
{
  echo '{"do": "world", "level": "valley", "voxel_size": 0.5, "seed": 3}'
  cat "$fixtures/busy-scene.jsonl"
  echo '{"do": "save", "file": "world.talus"}'
  echo '{"do": "record", "file": "play.replay"}'
  printf '{"do": "%s"}\n{"do": "step", "ticks": 5}\n' undo undo undo undo redo clear_debris
} | "$talus" run - >/dev/null
cp "$fixtures/questions.jsonl" .
echo '{"do": "load", "file": "world.talus"}' | cat - questions.jsonl | "$talus" run - >answers.jsonl
"$talus" replay play.replay --verify
wc -c ./*
