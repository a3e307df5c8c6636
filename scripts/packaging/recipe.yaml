# The conda package:
#   rattler-build build -r scripts/packaging/recipe.yaml -c conda-forge --output-dir build/rattler
context:
  version: 0.2.0
  llvm: "22"

package:
  name: backend-tidy
  version: ${{ version }}

source:
  path: ../..

build:
  script:
    # The libraries need the newest libstdc++, and the shim is compiled against an older one.
    - export LDFLAGS="-fuse-ld=lld -L$PREFIX/lib"
    - >-
      cmake -B build -G Ninja -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$PREFIX"
      -DCMAKE_C_COMPILER="$BUILD_PREFIX/bin/clang" -DCMAKE_CXX_COMPILER="$BUILD_PREFIX/bin/clang++"
      -DPython3_EXECUTABLE="$PREFIX/bin/python" -DBACKEND_TIDY_LLVM=${{ llvm }}
      -DBACKEND_TIDY_CLANGD=ON -DBACKEND_TIDY_PORTABLE=ON -DBUILD_TESTING=OFF
    - cmake --build build -j "$CPU_COUNT"
    - cmake --install build --strip

requirements:
  build:
    - clangxx ${{ llvm }}.*
    - lld ${{ llvm }}.*
    - sysroot_linux-64 2.28.*
    - libstdcxx-devel_linux-64 13.*
    - libgcc-devel_linux-64 13.*
    - gcc_impl_linux-64 13.*
    - cmake
    - ninja
    - shaderc
  host:
    - clangdev ${{ llvm }}.*
    - llvmdev ${{ llvm }}.*
    - glslang
    - libvulkan-headers
    - libvulkan-loader
    - libz3
    - python 3.12.*
    - spirv-headers
    - spirv-tools
    - yaml-cpp
  run:
    - __glibc >=2.28
    # Clang's own headers, clang-tidy for the plugin, and the linker of witnesses.
    - clang-${{ llvm }}
    - ${{ pin_compatible("clang-tools", upper_bound="x.x") }}
    - lld ${{ llvm }}.*
    - ${{ pin_compatible("glslang", upper_bound="x") }}
    - ${{ pin_compatible("libz3", upper_bound="x.x") }}
    - libvulkan-loader
    - python >=3.9
  ignore_run_exports:
    from_package: [python]

tests:
  - requirements:
      run: ["libtorch * cpu_generic*"]
    files:
      source: [testdata/example/]
    script:
      - backend-tidy-clangd --version
      - test "$(backend-tidy check --no-cache testdata/example | grep -c ' warning. ')" = 3

about:
  summary: Static analyser for PyTorch device backends and Vulkan compute code
  license: MIT AND GPL-3.0-only WITH GCC-exception-3.1 AND LGPL-2.1-or-later AND GPL-2.0-only WITH Linux-syscall-note AND Apache-2.0 AND Python-2.0
  license_file: LICENSE
