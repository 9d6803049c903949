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
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: .ci/run

  # The project's own tests under its own Action.
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: nextest
        uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: ~/.cargo/bin/cargo-nextest
          key: nextest-0.9.143-${{ runner.os }}
      - if: steps.nextest.outputs.cache-hit != 'true'
        run: cargo install --locked cargo-nextest@0.9.143
      - uses: ./
        with:
          run: cargo nextest run --locked
          reruns: 1
          args: --timeout 1200

  portable:
    strategy:
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: cargo test --locked --bin mcp-qa
      - run: cargo test --locked --test cli "run::"
      - run: cargo run --locked -- demo
      # The Action's scripts, in the bash that each system has.
      - uses: ./
        with:
          run: cp testdata/green.xml report.xml
          path: report.xml
