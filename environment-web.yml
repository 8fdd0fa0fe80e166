# What the browser's build needs. `./dev web` installs it into .env/ in the checkout.
name: talus-web
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=3.1.58
  - nodejs=26
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - webgpu-headers=0.0.0.2024.11.12.bac5208
  - glm=1.0.3
  - libhwy=1.4
  - taskflow=4.0
  - nlohmann_json=3.12
  - tomlplusplus=3.3
  - font-ttf-inconsolata=3.000
  - cli11=2.7
  - fmt=12.2
