#!/usr/bin/env bash
# Installs the real runners, a browser, and the linters of their languages, on Debian or Ubuntu.
# What is not a system package goes into target/runners.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

packages=(
  checkstyle cmake default-jdk-headless golang-go junit5 libmaven-compiler-plugin-java
  libmaven-resources-plugin-java libsurefire-java make maven rubocop ruby-rspec ruby-simplecov shellcheck
)
command -v "${CHROMIUM:-chromium}" >/dev/null || packages+=(chromium)
command -v npm >/dev/null || packages+=(npm)
python3 -c 'import ensurepip' 2>/dev/null || packages+=(python3-venv)
if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" -eq 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
fi
command -v cargo-nextest >/dev/null || cargo install --locked cargo-nextest@0.9.143

mkdir -p "$here/../../target/runners"
cd "$here/../../target/runners"
python3 -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check -r "$here/requirements.txt"
# Debian has no actionlint.
if [ ! -x actionlint/bin/actionlint ]; then
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$PWD/actionlint" --channel conda-forge actionlint
  else
    GOBIN=$PWD/actionlint/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7
  fi
fi
cp "$here/package.json" .
npm install --loglevel=error --no-audit --no-fund
