#!/usr/bin/env bash
# Runs each fenced example of one page of the manual, as its opening fence says.
# Usage: run-examples.sh FOLDER_OF_PROGRAMS PAGE
set -euo pipefail
programs=$1
page=$(realpath "$2")
root=$(cd "$(dirname "$0")/../.." && pwd)

scratch=$(mktemp -d)
clean_up() {
  # shellcheck disable=SC2046 # One word for each job.
  kill $(jobs -p) 2>/dev/null || true
  wait
  rm -r "$scratch"
}
trap clean_up EXIT
cd "$scratch"
unset DISPLAY WAYLAND_DISPLAY
export XDG_CONFIG_HOME=$scratch/config XDG_DATA_HOME=$scratch/data

skip() {
  echo "skipped: $1"
  exit 77
}

# in_window PROGRAM ARGUMENTS: until it has drawn a frame, or with --listen until the page is done.
in_window() {
  local status=$scratch/status-$RANDOM
  if [[ -z ${display:-} ]]; then
    command -v Xvfb >/dev/null || skip "Xvfb is not installed"
    mkfifo number
    Xvfb -displayfd 3 -screen 0 320x240x24 -nolisten tcp -noreset 3>number &
    read -r display <number
  fi
  : >"$status"
  DISPLAY=:$display SDL_VIDEO_DRIVER=x11 "$programs/$1" "${@:2}" --status - >"$status" 2>"$status.errors" &
  local program=$!
  until [[ -s $status ]]; do
    kill -0 "$program" 2>/dev/null || { cat "$status.errors" && return 1; }
    sleep 0.1
  done
  [[ $* == *--listen* ]] || { kill "$program" && wait "$program"; }
}

# The program, with its pictures small enough for a machine with no GPU.
talus() {
  local words=() small=(--size "48,28" --quality low)
  while (($#)); do
    if [[ $1 == --size ]]; then shift; else words+=("${1/#\/tmp\//$scratch/}"); fi
    shift
  done
  case ${words[0]} in
    play | edit) in_window talus "${words[@]}" ;;
    film)
      [[ ${words[*]} != *.mp4* ]] || command -v ffmpeg >/dev/null || words=("${words[@]/%.mp4/.png}")
      "$programs/talus" "${words[@]}" "${small[@]}" --fps 1 --samples 1
      ;;
    render) "$programs/talus" "${words[@]}" "${small[@]}" ;;
    # No test has the ROM.
    mario) ("$programs/talus" "${words[@]}" || true) 2>&1 | grep baserom ;;
    *) "$programs/talus" "${words[@]}" ;;
  esac
}

dev() {
  case $1 in
    play) talus "$@" ;;
    holdout) in_window "$@" ;;
    # These are how the tests themselves are built and run.
    *) "$root/dev" help | grep -E "^  $1 " ;;
  esac
}

run_shell() {
  if [[ ! -e examples ]]; then
    # The files that examples call the reader's own.
    ln -s "$root/examples" examples
    cp examples/castle.vox castle.vox
    cp examples/castle.vox city.vox
    cp "$root/assets/levels/flat.json" my-level.json
    printf '%s\n' '{"do": "world", "level": "flat"}' '{"do": "step", "ticks": 900}' | talus run - --record session.replay
  fi
  sed -i -E 's|^\./dev |dev |; s|build/release/bin/||; s| &$||' "$1"
  # shellcheck source=/dev/null
  source "$1"
}

# Code is quoted from a file that is built and run.
find_source() {
  local quoted file
  quoted=$(tr -d ' \n' <"$1")
  while read -r file; do
    [[ $(tr -d ' \n' <"$file") == *"$quoted"* ]] && return
  done < <(grep -rlF -- "$(awk 'NF { $1 = $1; print substr($0, 1, 12); exit }' "$1")" "$root"/{examples,tests,apps,scripts})
  echo "no source file has this code"
  return 1
}

run_example() {
  local kind=$1 file=$2
  case $kind in
    jsonl) sed -E 's/"size": \[[0-9]+, [0-9]+\]/"size": [48, 28]/' "$file" | talus run - ;;
    "jsonl holdout") "$programs/holdout" --run "$file" ;;
    "jsonl keys") talus film flat --keys "$file" --seconds 1 -o keyed.png ;;
    json) cp "$file" level.json && talus check level.json ;;
    # They go at the end of the nodes of the page's level.
    "json nodes")
      sed -z "s|\n  \],\n  \"prefabs\"|,$(tr -d '\n' <"$file")&|" level.json >more.json
      grep -qF -- "$(head -n 1 "$file")" more.json
      talus check more.json
      ;;
    "json boxes") cp "$file" it.boxes.json && talus render it.boxes.json -o it.png ;;
    "json settings")
      mkdir -p config/talus && cp "$file" config/talus/settings.json
      talus play flat
      if grep settings.json ./status-*.errors; then return 1; fi
      ;;
    toml) cp "$file" materials.toml && talus check materials.toml ;;
    "toml rules") cp "$root/examples/castle.vox" it.vox && talus convert it.vox it.glb --rules "$file" ;;
    sh) run_shell "$file" ;;
    cpp | cmake) find_source "$file" ;;
    # Output, and the commands that build and install, which have tests of their own.
    text | "sh build") ;;
    *) echo "no way to run an example of the kind \"$kind\"" && return 1 ;;
  esac
}

awk '/^```/ { inside = !inside; if (inside) { file = "example-" NR; print NR, substr($0, 4) > "examples.txt" }; next }
     inside { print > file }' "$page"
while read -r line kind <&4; do
  echo "$page:$line: $kind"
  run_example "$kind" "example-$line"
done 4<examples.txt
