name: release
on:
  push:
    tags: ["v*"]
  # Builds and tests the packages, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  archive-and-wheel:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/package
      - run: sudo apt-get update && sudo apt-get install -y debootstrap debian-archive-keyring
      - run: sudo scripts/test-package
      - uses: actions/upload-artifact@v4
        with: {name: archive-and-wheel, path: dist/*, if-no-files-found: error}

  conda:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: micromamba create -y -p "$RUNNER_TEMP/tools" -c conda-forge rattler-build
      # This also installs the package, and runs the recipe's tests.
      - run: >-
          "$RUNNER_TEMP/tools/bin/rattler-build" build -r scripts/packaging/recipe.yaml
          -c conda-forge --output-dir build/rattler
      - uses: actions/upload-artifact@v4
        with: {name: conda, path: build/rattler/linux-64/*.conda, if-no-files-found: error}

  deb:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The test that installs the package mounts a /usr of its own.
      options: --privileged
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - run: git config --global --add safe.directory "$PWD" && scripts/test
      - run: cpack --config build/CPackConfig.cmake -B build
      - uses: actions/upload-artifact@v4
        with: {name: deb, path: build/*.deb, if-no-files-found: error}

  publish:
    if: ${{ github.event_name == 'push' }}
    needs: [archive-and-wheel, conda, deb]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: {merge-multiple: true}
      - name: The tag names the version that was built
        run: test -f "backend-tidy-${GITHUB_REF_NAME#v}-linux-x86_64.tar.xz"
      - run: sha256sum -- backend* >SHA256SUMS
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft backend* SHA256SUMS
