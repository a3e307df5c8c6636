name: backend-tidy
on:
  pull_request:
  # Keeps a cache that pull requests can restore, and gives code scanning its base.
  push:
    branches: [main, master]

permissions:
  actions: read # upload-sarif reads the workflow's run.
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: pip install torch # With 'compile: torch'.
      - run: cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON # With a compilation database.
      - uses: OWNER/backend-tidy@v0.2.0
        with:
          package: https://github.com/OWNER/backend-tidy/releases/download/v0.2.0/backend-tidy-0.2.0-linux-x86_64.tar.xz
          # A pull request is checked out as a merge, whose first parent is the base's tip.
          since: ${{ github.event_name == 'pull_request' && 'HEAD^1' || 'HEAD' }}
          fail-on-incomplete: true
          html-file: backend-tidy.html
          sarif-file: backend-tidy.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('backend-tidy.sarif') != '' }}
        with:
          sarif_file: backend-tidy.sarif
