#!/usr/bin/env bash
# Makes the gallery and the README's film in docs/pictures/. Needs `./dev build`, ImageMagick, ffmpeg, Xvfb and xdotool.
# Without a GPU it is very slow.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
talus=$root/build/release/bin/talus
pictures=$root/docs/pictures
scenes=$root/scripts/gallery

for tool in "$talus" convert import ffmpeg Xvfb xdotool; do
  command -v "$tool" >/dev/null || { echo "gallery: $tool is missing" >&2; exit 1; }
done

scratch=$(mktemp -d)
children=()
clean_up() {
  kill "${children[@]}" 2>/dev/null || true
  rm -r "$scratch"
}
trap clean_up EXIT
cd "$scratch"
mkdir -p "$pictures"

# await FILE PATTERN: waits up to five minutes for the file's last three lines all to match.
await() {
  for _ in $(seq 1500); do
    [ "$(tail -n 3 "$1" | grep -cE "$2")" = 3 ] && return
    sleep 0.2
  done
  echo "gallery: never saw $2" >&2
  return 1
}

# publish NAME WIDTH
publish() {
  convert "$1.png" -resize "$2" -strip -sampling-factor 1x1 -quality 85 "$pictures/$1.jpg"
}

for scene in "$scenes"/*.jsonl; do
  "$talus" run "$scene" >/dev/null
  publish "$(basename "$scene" .jsonl)" 1600
done

"$talus" film "$scenes/collapse.jsonl" --keys "$scenes/collapse.keys" --seconds 4.6 --size 1280,720 --fps 20 -o film
ffmpeg -loglevel error -y -framerate 20 -i film/%05d.png -vf scale=720:-2 -quality 55 -compression_level 6 -loop 0 \
  "$pictures/collapse.webp"

mkfifo display
Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp -noreset 3>display &
children+=($!)
read -r number <display
export DISPLAY=:$number SDL_VIDEO_DRIVER=x11

touch status
"$talus" play --autosave 0 --quality high --set render_scale=1 --set day_length=0 --set time_of_day=15 --status status &
children+=($!)
await status '"pending": 0, "loading": false'
xdotool mousemove 640 360 click 1 key 3
await status '"captured": true.*"tool": "bomb"'
import -window root sandbox.png
publish sandbox 1280

du -ch "$pictures"/*
