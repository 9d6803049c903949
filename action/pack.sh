#!/usr/bin/env bash
# Makes a release's files in ./dist, under the names that binary.sh and cargo-binstall download.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)

archive() {
  local name=mcp-qa-$1-$2
  mkdir -p "$name" dist
  cp -R "$project/README.md" "$project/LICENSE" "$project/docs" "$name"
  if [[ $2 == *-windows-* ]]; then
    cp "$3.exe" "$name/mcp-qa.exe"
    7z a "dist/$name.zip" "$name"
  else
    cp "$3" "$name/mcp-qa"
    tar -czf "dist/$name.tar.gz" "$name"
  fi
}

checksums() {
  cd dist
  # Wheels spell the name with an underscore.
  local files=(mcp[-_]qa-*)
  if command -v sha256sum >/dev/null; then sha256sum "${files[@]}"; else shasum -a 256 "${files[@]}"; fi >SHA256SUMS
}

case ${1:-} in
  archive | checksums) "$@" ;;
  *)
    echo "usage: pack.sh archive TAG TARGET BINARY | pack.sh checksums" >&2
    exit 2
    ;;
esac
