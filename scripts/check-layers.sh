#!/usr/bin/env bash
# Fails on an include that goes the wrong way between modules. Usage: check-layers.sh ROOT
#
# A module may include the public headers of modules on lower rows, and its own private ones. Programs see only public
# headers. Some libraries belong to one module alone, and only a back end, in a folder browser/, knows of the page.
set -euo pipefail
cd "$1"

rows="core; world; gen mesh physics elements nav formats figure; sim; store; host; gpu platform canvas; render audio;
  client; editor; apps"
owners="webgpu:gpu wgpu:gpu SDL3:platform plutovg:canvas imgui:editor sqlite3:store libdeflate:core"

grep -rnE '^[[:space:]]*#[[:space:]]*include' include src apps examples | awk -v rows="${rows//$'\n'/}" -v owners="$owners" '
  function reject(reason) {
    print place[1] ":" place[2] ": " reason
    failed = 1
  }
  BEGIN {
    for (i = split(rows, row, ";"); i > 0; i--) for (j = split(row[i], names, " "); j > 0; j--) level[names[j]] = i
    for (i = split(owners, pairs, " "); i > 0; i--) {
      split(pairs[i], pair, ":")
      owner[pair[1]] = pair[2]
    }
  }
  {
    split($0, place, ":")
    split(place[1], path, "/")
    module = path[1] == "include" ? path[3] : path[1] == "src" ? path[2] : "apps"
    match($0, /["<][^">]+/)
    header = substr($0, RSTART + 1, RLENGTH - 1)
    split(header, part, /[\/._]/)

    if (!(module in level)) reject(module " is on no row of scripts/check-layers.sh")
    else if (header ~ /\.\.\//) reject(header " climbs out of its folder")
    else if (header ~ /^emscripten|detail\/page\.hpp|\/browser\// && path[3] != "browser") reject("only a browser back end may include " header)
    else if (module == "apps" && header ~ /\/detail\//) reject(header " is not public")
    else if (part[1] in owner) {
      if (owner[part[1]] != module || path[1] == "include") reject("only the sources of " owner[part[1]] " may include " header)
    } else if (part[1] == "talus") {
      if (part[2] != module && level[part[2]] >= level[module]) reject(module " may not include " header ", which is not below it")
    } else if (part[1] in level && header ~ /\// && (part[1] != module || path[1] == "include")) {
      reject(header " is private to the sources of " part[1])
    }
  }
  END { exit failed }
'
