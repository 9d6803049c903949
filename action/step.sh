#!/usr/bin/env bash
# The shell steps of action.yml. Inputs arrive as INPUT_* variables, and only `run` is evaluated.
# These scripts keep to bash 3.2, which is what macOS has.
set -euo pipefail
set -o noglob

# What the steps of one job share: the binary, the report, and notes on earlier uses of the Action.
action_temp=$RUNNER_TEMP/mcp-qa
mkdir -p "$action_temp"

output() {
  echo "$1=$2" >>"$GITHUB_OUTPUT"
}

warn() {
  echo "::warning title=mcp-qa::$1"
}

refuse() {
  echo "::error title=mcp-qa::$1"
  output decision error
  exit 2
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c 1-64
}

# A short name for its arguments. A cache key may hold no comma, and no history's key may be the
# start of another's.
digest() {
  printf '%s\n' "$@" | sha256 | cut -c 1-32
}

# shellcheck source=action/binary.sh
source "$GITHUB_ACTION_PATH/action/binary.sh"
# shellcheck source=action/history.sh
source "$GITHUB_ACTION_PATH/action/history.sh"
# shellcheck source=action/gate.sh
source "$GITHUB_ACTION_PATH/action/gate.sh"

case ${1:-} in
  download | build | keys | gate | prune | unsaved | put_back) "$1" ;;
  *)
    echo "usage: step.sh download|build|keys|gate|prune|unsaved|put_back" >&2
    exit 2
    ;;
esac
