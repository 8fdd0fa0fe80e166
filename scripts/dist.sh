#!/usr/bin/env bash
# The work behind `./dev dist`: a folder that needs nothing of the checkout, and its archive, whose path it prints.
# Usage: dist.sh BUILD_FOLDER CONDA_ENVIRONMENT OUTPUT_FOLDER
set -euo pipefail
build=$1
tools=$2
name=$("$build/bin/talus" --version | tr ' ' -)-linux-$(uname -m)
folder=$3/$name
licences=$folder/share/talus/licences

rm -rf "$folder"
cmake --install "$build" --prefix "$folder" >/dev/null
# Mesa's software driver is for machines with no GPU.
driver=libvulkan_lvp.so
mkdir -p "$folder/share/vulkan/icd.d" "$licences"
for manifest in "$tools"/share/vulkan/icd.d/lvp_icd.*.json; do
  sed "s|\"[^\"]*/$driver\"|\"../../../lib/$driver\"|" "$manifest" >"$folder/share/vulkan/icd.d/${manifest##*/}"
done

mapfile -t libraries < <(echo "$driver" && ldd "$build/bin/talus" "$build/bin/holdout" "$tools/lib/$driver" |
  awk -v from="$tools/" 'index($3, from) == 1 { print $1 }' | sort -u)
for library in "${libraries[@]}"; do
  strip --strip-debug -o "$folder/lib/$library" "$tools/lib/$library"
  # The name that a linker looks for.
  [[ $library == *.so ]] || ln -s "$library" "$folder/lib/${library%%.so.*}.so"
done
for headers in glm fmt nlohmann; do cp -rL "$tools/include/$headers" "$folder/include/"; done

for program in "$folder"/bin/*; do
  strip "$program"
  echo "file(RPATH_SET FILE [[$program]] NEW_RPATH \$ORIGIN/../lib)" >"$build/relocate.cmake"
  cmake -P "$build/relocate.cmake"
done

# field NAME RECORD: of a package's record in conda-meta.
field() { sed -n "s/^ *\"$1\": \"\(.*\)\",\?\$/\1/p" "$2" | head -n 1; }

# The packages of those libraries, and those that are compiled in.
records() {
  for library in "${libraries[@]}"; do grep -lF "\"lib/$library\"" "$tools"/conda-meta/*.json; done
  for package in glm taskflow nlohmann_json tomlplusplus cli11 webgpu-headers font-ttf-inconsolata; do
    ls "$tools/conda-meta/$package"-[0-9]*.json
  done
}
echo "These are conda-forge's builds, and its recipes say where the source of each is." >"$licences/INDEX"
records | sort -u | while read -r record; do
  package=$(basename "$record" .json)
  unpacked=$(field extracted_package_dir "$record")
  if [[ ! -d $unpacked/info ]]; then
    echo "dist: the licence of $package has left the package cache; remove $tools and try again" >&2
    exit 1
  fi
  echo "$package: $(field license "$record")" >>"$licences/INDEX"
  for texts in "$unpacked/info/licenses" "$unpacked/share/licenses"; do
    if [[ -d $texts ]]; then cp -rT "$texts" "$licences/$package"; fi
  done
done

tar --create --gzip --owner=0 --group=0 --file "$folder.tar.gz" --directory "$3" "$name"
echo "$folder.tar.gz"
