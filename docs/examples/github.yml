name: backend-tidy
on:
  pull_request:
  # Keeps a cache that pull requests can restore, and gives code scanning its base.
  push:
    branches: [main]

permissions:
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y cmake g++ git libvulkan-dev
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - uses: OWNER/backend-tidy@v0.1.0
        with:
          since: ${{ github.event.pull_request.base.sha || github.sha }}
          sarif-file: backend-tidy.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('backend-tidy.sarif') != '' }}
        with:
          sarif_file: backend-tidy.sarif
