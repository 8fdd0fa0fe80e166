# What building, playing and testing need. `./dev` installs it into .env/ in the checkout.
name: talus
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler=2.0
  - gxx=15
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - wgpu-native=27.0.4
  - webgpu-headers=0.0.0.2024.11.12.bac5208
  - libvulkan-loader=1.4
  - mesa-lavapipe=26.2
  - sdl3=3.4
  - imgui=1.92
  - glm=1.0.3
  - libhwy=1.4
  - taskflow=4.0
  - nlohmann_json=3.12
  - tomlplusplus=3.3
  - libsqlite=3.54.1=*_100  # The build without 32 MB of Unicode tables.
  - libdeflate=1.26
  - libpng=1.6
  - plutovg=1.3
  - font-ttf-inconsolata=3.000
  - cli11=2.7
  - fmt=12.2
  - gtest=1.17
  - rapidcheck=2023.4.13
  - jolt-physics=5.5
