name: blastradius
on: [pull_request]
permissions:
  contents: read
  security-events: write
jobs:
  blastradius:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: ./
        id: blastradius
        with:
          fail-on: high
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.blastradius.outputs.sarif }}
        with:
          sarif_file: ${{ steps.blastradius.outputs.sarif }}
