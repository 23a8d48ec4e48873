name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v5
      - name: Compile every script against Mail's dictionary
        run: |
          for script in backend/mailspur/handoff/scripts/*.applescript; do
            osacompile -o "$RUNNER_TEMP/script.scpt" "$script"
          done
      - name: Test on Apple's own Python and SQLite
        run: make test-backend PYTHON=/usr/bin/python3
