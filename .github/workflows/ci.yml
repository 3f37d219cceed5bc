name: ci
on:
  pull_request:
  push: {branches: [main]}
permissions: {contents: read}
jobs:
  run:
    runs-on: ubuntu-latest
    container: golang:1.26-bookworm # The script installs Debian's packages.
    steps:
      - uses: actions/checkout@v5
        with: {fetch-depth: 0, persist-credentials: false}
      - run: git config --global --add safe.directory "$PWD"
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
