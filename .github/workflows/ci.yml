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
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: .ci/run

  # The project's own Action, on the project's own report.
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: nextest
        uses: actions/cache@v6
        with:
          path: ~/.cargo/bin/cargo-nextest
          key: nextest-0.9.143-${{ runner.os }}
      - if: steps.nextest.outputs.cache-hit != 'true'
        run: cargo install --locked cargo-nextest@0.9.143
      - name: Test
        id: test
        run: |
          code=0
          cargo nextest run --locked --profile ci || code=$?
          echo "exit-code=$code" >> "$GITHUB_OUTPUT"
      - uses: ./
        with:
          path: target/nextest/ci/junit.xml
          exit-code: ${{ steps.test.outputs.exit-code }}

  portable:
    strategy:
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: cargo test --locked --bin mcp-qa
      - run: cargo run --locked -- demo
