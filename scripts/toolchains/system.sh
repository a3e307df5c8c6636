#!/usr/bin/env bash
# For scripts/setup: what is installed already. As packages have other names on each system, this
# looks for what they provide.
# shellcheck disable=SC2034,SC2154 # The variables are shared with that script.

use_versioned_compilers() {
  compilers=("-DCMAKE_C_COMPILER=clang-$llvm" "-DCMAKE_CXX_COMPILER=clang++-$llvm"
    -DCMAKE_{EXE,MODULE}"_LINKER_FLAGS=-fuse-ld=lld-$llvm")
}

use_system() {
  local missing=() program header
  enter_build "$root/build"
  [ -n "$llvm" ] || command -v llvm-config-22 >/dev/null || ! command -v llvm-config-19 >/dev/null ||
    llvm=19
  llvm=${llvm:-22}
  for program in cmake ninja glslc python3 {clang++,clang-tidy,ld.lld,llvm-config}-"$llvm"; do
    command -v "$program" >/dev/null || missing+=("$program")
  done
  local headers=(clang/AST/ASTContext.h clang-tidy/ClangTidyCheck.h yaml-cpp/yaml.h z3++.h
    vulkan/vulkan.h glslang/Public/ShaderLang.h spirv-tools/libspirv.hpp spirv/unified1/spirv.hpp11)
  ! wants test lint || headers+=(gmock/gmock.h ATen/ATen.h)
  for header in "${headers[@]}"; do
    printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$header" |
      c++ -E -xc++ -I"$("llvm-config-$llvm" --includedir 2>/dev/null || echo .)" - >/dev/null 2>&1 ||
      missing+=("<$header>")
  done
  obstacle="it lacks ${missing[*]}"
  [ ${#missing[@]} = 0 ] && use_versioned_compilers
}
