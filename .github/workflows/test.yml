name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Install the programs that the tests compare with
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y zsh ugrep bfs
      - name: Install the programs that the tests compare with
        if: runner.os == 'macOS'
        run: brew install bash ugrep bfs
      - run: make test
