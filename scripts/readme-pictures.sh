#!/usr/bin/env bash
# Makes the README's pictures in docs/pictures/. Needs `./dev build`, ImageMagick, Xvfb and xdotool.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
talus=$root/build/release/bin/talus
pictures=$root/docs/pictures

for tool in "$talus" convert import Xvfb xdotool; do
  command -v "$tool" >/dev/null || { echo "readme-pictures: $tool is missing" >&2; exit 1; }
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
  echo "readme-pictures: never saw $2" >&2
  return 1
}

# publish NAME WIDTH
publish() {
  convert "$1.png" -resize "$2" -strip -sampling-factor 1x1 -quality 85 "$pictures/$1.jpg"
}

"$talus" run "$root/scripts/readme-pictures.jsonl"
for moment in before during after; do publish "tower-$moment" 600; done

for scene in dam-break wildfire wreckage; do
  "$talus" run "$root/scripts/$scene.jsonl"
  publish "$scene" 960
done

mkfifo display
Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp -noreset 3>display &
children+=($!)
read -r number <display
export DISPLAY=:$number SDL_VIDEO_DRIVER=x11

touch status
"$talus" play --autosave 0 --quality high --set render_scale=1 --status status &
children+=($!)
await status '"pending": 0, "loading": false'
xdotool mousemove 640 360 click 1 key 3
await status '"captured": true.*"tool": "bomb"'
import -window root sandbox.png
publish sandbox 1280

du -ch "$pictures"/*.jpg
