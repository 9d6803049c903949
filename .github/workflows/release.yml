name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # A static binary suits both kinds of Linux, so its wheel has both tags.
          - os: ubuntu-latest
            target: x86_64-unknown-linux-musl
            wheel-flags: --compatibility manylinux2014 musllinux_1_1
          - os: ubuntu-24.04-arm
            target: aarch64-unknown-linux-musl
            wheel-flags: --compatibility manylinux2014 musllinux_1_1
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Build the binary and its wheel
        env:
          WHEEL_FLAGS: ${{ matrix.wheel-flags }}
        run: |
          rustup target add "$TARGET"
          read -ra flags <<<"$WHEEL_FLAGS"
          pipx run --spec 'maturin>=1.9,<2' maturin build --release --target "$TARGET" --out dist "${flags[@]}"
      - name: Check that both run, and have the tag's version
        run: |
          "target/$TARGET/release/mcp-qa" demo
          test "$("target/$TARGET/release/mcp-qa" --version)" = "mcp-qa ${GITHUB_REF_NAME#v}"
          pipx run --spec dist/*.whl mcp-qa --version
      - run: action/pack.sh archive "$GITHUB_REF_NAME" "$TARGET" "target/$TARGET/release/mcp-qa"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Add checksums, and make the release
        run: |
          gh run download "$GITHUB_RUN_ID" --dir built
          mkdir dist
          mv built/*/* dist
          action/pack.sh checksums
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
