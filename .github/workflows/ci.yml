name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    container: node:22-bookworm # Debian with Node.js, which .ci/run expects
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: apt-get update -qq && apt-get install -qq -y python3-dev python3-venv
      - run: .ci/run
