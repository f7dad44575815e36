name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-latest, python: "3.11", torch: "2.11.*"}  # the oldest of both
          - {os: ubuntu-latest, python: "3.15"}
          - {os: ubuntu-24.04-arm, python: "3.13"}
          - {os: macos-latest, python: "3.13"}
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: matrix.torch
        run: |
          python -m venv .venv
          .venv/bin/pip install "torch==${{ matrix.torch }}" --index-url https://download.pytorch.org/whl/cpu
      - run: make test

  # The tests need redis-server, which Windows lacks.
  demo:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install .
      - run: prattle demo
      - run: prattle blend "The value" --model demo
      - run: prattle backup all.prattle
      - run: prattle restore all.prattle --replace
