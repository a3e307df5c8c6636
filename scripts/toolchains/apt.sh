#!/usr/bin/env bash
# For scripts/setup: the packages of Debian, Ubuntu and their kin.
# shellcheck disable=SC2034,SC2154 # The variables are shared with that script.

apt_packages() {
  echo cmake ninja-build g++ "clang-$llvm" "lld-$llvm" "clang-tidy-$llvm" "libclang-$llvm-dev" \
    "libclang-cpp$llvm-dev" "llvm-$llvm-dev" "libclang-rt-$llvm-dev" libyaml-cpp-dev libz3-dev \
    libvulkan-dev glslc glslang-dev glslang-tools spirv-headers spirv-tools mesa-vulkan-drivers \
    python3 libtorch-dev
  ! wants all test lint || echo libgrpc++-dev libprotobuf-dev pkgconf dpkg-dev file
  ! wants test lint || echo libgtest-dev libgmock-dev vulkan-validationlayers git pre-commit \
    python3-yaml python3-torch pybind11-dev chromium chromium-driver python3-selenium
  ! wants lint || echo clang-format-22 flake8 mypy shellcheck
}

is_installed() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }
is_offered() { [[ $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]; }
# Only the example and the tests need these, and Ubuntu has none of them as a Debian package.
is_optional() { [[ $1 =~ ^(libtorch-dev|python3-torch|chromium.*)$ ]]; }

# Sets `llvm` to the newest version for which the test $1 holds, unless it is chosen already.
choose_llvm() {
  local version
  for version in 22 19; do
    [ -n "$llvm" ] || ! "$1" "libclang-$version-dev" || llvm=$version
  done
}

# Sets `missing`. What is optional is asked for only before the first build.
find_missing() {
  local package
  missing=()
  for package in $(apt_packages); do
    if ! is_installed "$package" &&
      { [ ! -f "$build/CMakeCache.txt" ] || ! is_optional "$package" || is_offered "$package"; }; then
      missing+=("$package")
    fi
  done
}

install_missing() {
  local package offered=() as_root=()
  if [ "$(id -u)" != 0 ]; then
    as_root=(sudo)
    # conda asks for no password.
    if ! command -v sudo >/dev/null || { find_conda >/dev/null && ! sudo -n true 2>/dev/null; }; then
      llvm=${llvm:-22} find_missing
      obstacle="as root, run: apt-get install ${missing[*]}"
      return 1
    fi
  fi
  obstacle="'apt-get update' failed"
  "${as_root[@]}" apt-get update -qq || return
  choose_llvm is_offered
  obstacle="it offers neither LLVM 22 nor LLVM 19"
  [ -n "$llvm" ] || return
  find_missing
  for package in "${missing[@]}"; do
    obstacle="it does not offer $package"
    if is_offered "$package"; then
      offered+=("$package")
    elif ! is_optional "$package" || find_conda >/dev/null; then
      return 1
    else
      say "apt does not offer $package; for the example, 'pip install torch' will do"
    fi
  done
  [ ${#offered[@]} -gt 0 ] || return 0
  say "installing ${offered[*]}"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${offered[@]}" </dev/null ||
    fail "could not install the packages above"
}

use_apt() {
  local missing=()
  obstacle="this system does not use it"
  command -v apt-get >/dev/null || return
  enter_build "$root/build"
  choose_llvm is_installed
  [ -z "$llvm" ] || find_missing
  if [ -z "$llvm" ] || [ ${#missing[@]} -gt 0 ]; then
    install_missing || return
  fi
  use_versioned_compilers
}
