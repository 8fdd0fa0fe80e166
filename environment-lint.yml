# What `./dev lint` needs beyond environment.yml. It is apart so that playing does not download it.
name: talus-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22
  - clangxx=22
  - shellcheck=0.11
  - actionlint=1.7
  - nodejs=26
