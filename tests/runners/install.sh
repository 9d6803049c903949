#!/usr/bin/env bash
# Installs the real runners, a browser, and the linters of their languages, on Debian or Ubuntu.
# What is not a system package goes into target/runners.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

packages=(
  bats checkstyle cmake default-jdk-headless git golang-go junit5 libmaven-compiler-plugin-java
  libmaven-resources-plugin-java libsurefire-java make maven rake rubocop ruby-bundler ruby-rspec
  ruby-simplecov shellcheck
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

cp -R "$here/vitest-4" "$here/vitest-5" .
# vitest 5 needs a newer Node than Debian has. npm and npx find it among the package's programs.
if [ ! -x node-24/bin/node ]; then
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$PWD/node-24" --channel conda-forge nodejs=24
  else
    npm install --loglevel=error --no-audit --no-fund --global --prefix "$PWD/node-24" node@24
  fi
fi
(cd vitest-4 && npm install --loglevel=error --no-audit --no-fund)
(PATH=$PWD/node-24/bin:$PATH && cd vitest-5 && npm install --loglevel=error --no-audit --no-fund)
ln -sf "$PWD/node-24/bin/node" vitest-5/node_modules/.bin/node
