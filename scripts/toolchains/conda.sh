#!/usr/bin/env bash
# For scripts/setup: conda-forge's packages, in environments inside build/conda. They need no root,
# and what they build runs on glibc 2.28 or later.
# shellcheck disable=SC2034,SC2154 # The variables are shared with that script.

conda_packages() {
  # The shim goes into users' programs, so it asks no more of libstdc++ than GCC 12 has.
  echo {clangxx,clangdev,llvmdev,lld}"=$llvm" sysroot_linux-64=2.28 lib{stdcxx,gcc}-devel_linux-64=12 \
    cmake ninja patchelf python=3.12 wheel libz3 yaml-cpp glslang spirv-tools spirv-headers shaderc \
    libvulkan-headers libvulkan-loader 'libtorch=*=cpu_generic*'
  ! wants test lint || echo gtest gmock gxx=12 git pre-commit pyyaml pybind11 \
    'pytorch=*=cpu_generic*' vulkan-validation-layers
}

find_conda() {
  command -v "${MAMBA_EXE:-micromamba}" || command -v mamba || command -v "${CONDA_EXE:-conda}"
}

# provide ENVIRONMENT PACKAGE... installs those that it has not been asked for before.
provide() {
  local prefix=$1 conda verb=create
  shift
  if [ -f "$prefix/requested" ] && ! grep -qvxFf "$prefix/requested" < <(printf '%s\n' "$@"); then
    return
  fi
  obstacle="there is no micromamba, mamba or conda on the PATH"
  conda=$(find_conda) || return
  [ ! -d "$prefix/conda-meta" ] || verb=install
  say "installing from conda-forge into $prefix: $*"
  "$conda" "$verb" -y -q -p "$prefix" --override-channels -c conda-forge "$@" </dev/null ||
    fail "could not install the packages above"
  printf '%s\n' "$@" >>"$prefix/requested"
}

use_conda() {
  local packages
  obstacle="its packages are for x86-64"
  [ "$(uname -m)" = x86_64 ] || return
  enter_build "$root/build/conda"
  llvm=${llvm:-22}
  local tools=$build/tools driver=$build/lavapipe
  read -ra packages -d '' < <(conda_packages) || true
  provide "$tools" "${packages[@]}" || return
  # conda's GCC would make this link. Without it, Clang finds only the static libstdc++.
  ln -sf ../../../libstdc++.so "$tools"/lib/gcc/x86_64-conda-linux-gnu/12.*/
  # Mesa is built against another LLVM.
  provide "$driver" mesa-lavapipe || return
  # The user's own Python, compiler and Vulkan drivers come first.
  cat >"$build/activate" <<END
export PATH=\$PATH:$(printf %q "$tools/bin")
export VK_ADD_DRIVER_FILES=\${VK_ADD_DRIVER_FILES:+\$VK_ADD_DRIVER_FILES:}$(printf %q "$driver/share/vulkan/icd.d")
END
  # The tests expect their tools and libraries where a system has its own.
  cat >"$build/activate-tests" <<END
. $(printf %q "$build/activate"); tools=$(printf %q "$tools")
export PATH=\$tools/bin:\$PATH CMAKE_PREFIX_PATH=\$tools LIBRARY_PATH=\$tools/lib LD_RUN_PATH=\$tools/lib
export C_INCLUDE_PATH=\$tools/include CPLUS_INCLUDE_PATH=\$tools/include:\$tools/include/torch/csrc/api/include
END
  PATH=$tools/bin:$PATH
  # An active environment's flags are for its own compiler.
  unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
  compilers=("-DCMAKE_C_COMPILER=$tools/bin/clang" "-DCMAKE_CXX_COMPILER=$tools/bin/clang++"
    -DCMAKE_{EXE,MODULE,SHARED}_LINKER_FLAGS=-fuse-ld=lld "-DCMAKE_PREFIX_PATH=$tools"
    '-DCMAKE_IGNORE_PREFIX_PATH=/usr;/usr/local' "-DPython3_EXECUTABLE=$tools/bin/python3"
    -DBACKEND_TIDY_PORTABLE=ON)
}
