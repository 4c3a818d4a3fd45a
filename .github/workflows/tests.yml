name: Tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: sudo apt-get update && sudo apt-get install --yes r-cran-irkernel
      - run: .ci/run # the runner has Chrome and Firefox

  other-systems:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    defaults:
      run:
        shell: bash # on Windows too, where PowerShell would go on after a command has failed
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: |
          python -m pip install --requirement requirements.lock
          python -m pip install --no-deps --editable .
          playwright install chromium
      - if: runner.os == 'macOS'
        run: test -d /Applications/Firefox.app || brew install --cask firefox
      - if: runner.os == 'Windows'
        run: test -d "/c/Program Files/Mozilla Firefox" || choco install firefox --yes
      - run: pytest --numprocesses auto --dist loadfile
      - run: mkdocs build --strict
