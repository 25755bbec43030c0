name: druse
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - gxx_linux-64=14
  - cmake
  - ninja
  - ccache
  - pkg-config
  - patchelf
  # WebGPU, and a software Vulkan driver for machines with no GPU
  - wgpu-native=27.0.4
  - webgpu-headers
  - libvulkan-loader
  - mesa-lavapipe>=26.2
  # Libraries
  - entt
  - libhwy>=1.4
  - libxml2-devel
  - zlib
  - libpng
  - libjpeg-turbo
  - libwebp
  - giflib
  - libavif
  - lcms2
  - libdeflate
  - isa-l>=2.31
  - harfbuzz
  - fribidi
  - fontconfig
  - woff2
  - libutf8proc
  - font-ttf-dejavu-sans-mono  # Holds DejaVu Sans, which the library embeds as its last resort.
  - glfw
  - libxcb  # Shows the viewer's pixels where there is no GPU.
  - cli11
  - nlohmann_json
  - fmt>=11  # Its headers stand in for std::format in WebAssembly.
  # The Python package, and its examples
  - nanobind
  - scikit-build-core
  - pip
  - wgpu-py
  - distributed
  # Tests and lint
  - gtest
  - clang-tools=22
  - clang-22  # Precompiles headers for clang-tidy, and builds the fuzzers.
  - compiler-rt=22
  - python=3.13
  - numpy
  - pillow
  - fonttools
  - brotli-python
  - pytest
  - xdotool  # Drives the viewer, where the system has Xvfb.
  - ruff
  - mypy
  - nodejs=24  # Runs Dawn's shader compiler, and the lint of TypeScript.
