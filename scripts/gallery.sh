#!/usr/bin/env bash
# Makes the gallery and the README's film in docs/pictures/, after `./dev build`. Without a GPU it is very slow.
# Usage: gallery.sh [draw|window|publish FOLDER]
# It runs all three stages, or one of them on a folder of full-size pictures, so that another machine can draw.
# `window` needs Xvfb, xdotool and ImageMagick, and `publish` ImageMagick and ffmpeg. The picture of the large levels
# needs voxel2's, in $TALUS_TEST_DATA/levels.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
pictures=$root/docs/pictures
scenes=$root/scripts/gallery
PATH=$root/build/release/bin:$PATH

scratch=$(mktemp -d)
children=()
clean_up() {
  kill "${children[@]}" 2>/dev/null || true
  rm -r "$scratch"
}
trap clean_up EXIT

draw() {
  if [[ -n ${TALUS_TEST_DATA:-} ]]; then ln -sfn "$TALUS_TEST_DATA/levels" levels; fi
  for scene in "$scenes"/*.jsonl; do
    if [[ $scene != */horizon.jsonl || -d levels ]]; then talus run "$scene" >/dev/null; fi
  done
  holdout --pictures holdout --height 1080 --saves "$scratch" >/dev/null
  talus film "$scenes/collapse.jsonl" --keys "$scenes/collapse.keys" --seconds 4.6 --size 1280,720 --fps 20 -o film
}

# await PATTERN: waits up to ten minutes for the last eight lines of the sandbox's status all to match.
await() {
  for _ in $(seq 3000); do
    [ "$(tail -n 8 "$scratch/status" | grep -cE "$1")" = 8 ] && return
    sleep 0.2
  done
  echo "gallery: never saw $1" >&2
  return 1
}

window() {
  mkfifo "$scratch/display"
  Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp -noreset 3>"$scratch/display" &
  children+=($!)
  read -r number <"$scratch/display"
  export DISPLAY=:$number SDL_VIDEO_DRIVER=x11
  touch "$scratch/status"
  talus play --autosave 0 --saves "$scratch" --quality high --set render_scale=1 --set day_length=0 \
    --set time_of_day=15 --status "$scratch/status" &
  children+=($!)
  await '"pending": 0,.*"loading": false'
  xdotool mousemove 640 360 click 1 key 3
  await '"captured": true.*"tool": "bomb"'
  import -window root sandbox.png
}

# shrink FILE NAME
shrink() {
  if [[ -f $1 ]]; then convert "$1" -resize 1280 -strip -sampling-factor 1x1 -quality 82 "$pictures/$2.jpg"; fi
}

publish() {
  if [[ -f panel-8-portal.png ]]; then montage panel-*.png -tile 2x -geometry 636x+2+2 horizon.png; fi
  for scene in "$scenes"/*.jsonl; do
    name=$(basename "$scene" .jsonl)
    shrink "$name.png" "$name"
  done
  shrink holdout/2-night.png holdout-night
  shrink holdout/4-queen.png holdout-queen
  shrink sandbox.png sandbox
  if [[ -d film ]]; then
    ffmpeg -loglevel error -y -framerate 20 -i film/%05d.png -vf scale=680:-2 -quality 42 -loop 0 "$pictures/collapse.webp"
  fi
  du -ch "$pictures"/*
}

case $#:${1:-} in
  0:)
    cd "$scratch"
    draw
    window
    publish
    ;;
  2:draw | 2:window | 2:publish) mkdir -p "$2" && cd "$2" && "$1" ;;
  *) echo "usage: gallery.sh [draw|window|publish FOLDER]" >&2 && exit 2 ;;
esac
