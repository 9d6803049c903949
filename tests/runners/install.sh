#!/usr/bin/env bash
# Installs the real runners, a browser, and the linters of their languages, on Debian or Ubuntu.
# What is not a system package goes into target/runners.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

packages=(
  bats checkstyle cmake default-jdk-headless git golang-go gotestsum junit5 libmaven-compiler-plugin-java
  libmaven-resources-plugin-java libsurefire-java make maven php-codesniffer phpunit rake rubocop ruby-bundler
  ruby-minitest ruby-rspec ruby-simplecov shellcheck
)
command -v micromamba >/dev/null || { echo "Install micromamba first: it brings what Debian lacks." >&2 && exit 1; }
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

# Puts the packages after $1 into the folder $1, unless they are there.
from_conda() {
  [ "$(cat "$1/packages" 2>/dev/null)" != "$*" ] || return 0
  rm -rf "$1"
  micromamba create --quiet --yes --prefix "$PWD/$1" --channel conda-forge "${@:2}"
  echo "$*" >"$1/packages"
}

from_npm() {
  (cd "$1" && npm install --loglevel=error --no-audit --no-fund)
}

from_conda actionlint actionlint
from_conda dotnet dotnet-sdk=10.0.401
from_conda more gradle=9.3.1 bun=1.3.11 deno=2.8.0
# Only these are linked, so that conda's Java shadows nothing.
ln -sf "$PWD"/more/bin/{gradle,bun,deno} "$PWD/dotnet/lib/dotnet/dotnet" venv/bin
cp -R "$here"/{package.json,oldest,vitest-4,vitest-5} .
from_npm .

# The oldest versions that the docs claim, and the newest.
from_conda oldest/conda python=3.9 pip gradle=8.11.1 deno=1.46.3
oldest/conda/bin/pip install --quiet --root-user-action=ignore pytest==7.0.1 django==4.2.20 tblib
from_npm oldest
from_conda newest/conda python=3.14 pip ruby=4.0 go-nocgo=1.26 cmake=4.4 maven=3.9 nodejs=26
newest/conda/bin/pip install --quiet --root-user-action=ignore pytest==9.2.0 'django==6.*' tblib
ln -sfn ../node_modules newest/node_modules

from_npm vitest-4
# vitest 5 needs a newer Node than Debian has. npm and npx find it among the package's programs.
PATH=$PWD/newest/conda/bin:$PATH from_npm vitest-5
ln -sf "$PWD/newest/conda/bin/node" vitest-5/node_modules/.bin/node
