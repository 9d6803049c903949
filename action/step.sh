#!/usr/bin/env bash
# The shell steps of action.yml. Inputs arrive as INPUT_* variables, and are never evaluated.
# It keeps to bash 3.2, which is what macOS has.
set -euo pipefail
set -o noglob

root=$RUNNER_TEMP/mcp-qa
words=()

digest() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c 1-32
}

# Adds each line of $2 that is not blank to the words, after the prefix $1.
add_lines() {
  local line
  while read -r line; do
    if [ -n "$line" ]; then words+=("$1$line"); fi
  done <<<"${2//$'\r'/}"
}

keys() {
  local source history
  source=$(
    cd "$GITHUB_ACTION_PATH"
    find Cargo.toml Cargo.lock src -type f | LC_ALL=C sort | xargs cat | digest
  )
  # A hash, since a key may hold no comma, and no job's key may be the start of another's.
  history=$(printf '%s\n' "$GITHUB_JOB" "${INPUT_VARIANT:-}" | digest)
  {
    echo "binary=mcp-qa-binary-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$source"
    echo "history=mcp-qa-history-$RUNNER_OS-$history"
  } >>"$GITHUB_OUTPUT"
  echo "$root/bin" >>"$GITHUB_PATH"
}

build() {
  # From its own folder, so that the toolchain file of the project under test does not apply.
  cd "$GITHUB_ACTION_PATH"
  cargo install --locked --force --path . --root "$root" --target-dir "$root/target"
}

gate() {
  local code status=0
  case ${INPUT_EXIT_CODE//[[:space:]]/} in
    unknown) ;;
    "")
      echo "::error title=mcp-qa::The exit-code input is empty. Check the step that should set it."
      echo "decision=error" >>"$GITHUB_OUTPUT"
      exit 2
      ;;
    *) for code in $INPUT_EXIT_CODE; do words+=("--exit-code=$code"); done ;;
  esac
  # shellcheck disable=SC2206 # Splitting is wanted, and globbing is off.
  words+=(${INPUT_ARGS:-})
  if [ -n "${INPUT_HISTORY:-}" ]; then
    words+=("--history=$INPUT_HISTORY" "--record=$INPUT_HISTORY")
    add_lines --keep= "${INPUT_KEEP:-}"
  fi
  add_lines --rerun= "${INPUT_RERUN:-}"
  add_lines --repeats= "${INPUT_REPEATS:-}"
  add_lines --variant= "${INPUT_VARIANT:-}"
  # The paths come last, where none can be taken for a flag.
  words+=(--)
  add_lines "" "$INPUT_PATH"
  "$root/bin/mcp-qa" gate --one-run "${words[@]}" || status=$?
  if [ -d "${INPUT_HISTORY:-}" ]; then echo "has-history=true" >>"$GITHUB_OUTPUT"; fi
  return "$status"
}

case ${1:-} in
  keys) keys ;;
  build) build ;;
  gate) gate ;;
  *)
    echo "usage: step.sh keys|build|gate" >&2
    exit 2
    ;;
esac
