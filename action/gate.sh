# shellcheck shell=bash disable=SC2154 # step.sh sets root.
# From the Action's inputs to one command: `mcp-qa run` if it is given tests to run, else `mcp-qa gate`.

words=()

is_blank() {
  [ -z "${1//[[:space:]]/}" ]
}

# Adds each line of $2 that is not blank to the words, after the prefix $1.
add_lines() {
  local line
  while read -r line; do
    if [ -n "$line" ]; then words+=("$1$line"); fi
  done <<<"${2//$'\r'/}"
}

add_shared_flags() {
  # shellcheck disable=SC2206 # Splitting is wanted, and globbing is off.
  words+=(${INPUT_ARGS:-} "--output=$root/report.html")
  if [ -n "${INPUT_HISTORY:-}" ]; then
    words+=("--history=$INPUT_HISTORY" "--record=$INPUT_HISTORY")
    add_lines --keep= "${INPUT_KEEP:-}"
  fi
  add_lines --repeats= "${INPUT_REPEATS:-}"
  add_lines --variant= "${INPUT_VARIANT:-}"
}

# Adds the words of the test command, with quotes, variables and globs expanded as a shell does.
#
# They are read as the list of a `for` loop, where `||`, `|` and a second command are syntax errors.
# Appended to our own command, any of those could replace the gate's exit code.
add_test_command() {
  local text=${INPUT_RUN//$'\r'/} loop assignment='^[A-Za-z_][A-Za-z0-9_]*='
  text=${text#"${text%%[![:space:]]*}"}
  if [[ $text =~ $assignment ]]; then words+=(env); fi
  # shellcheck disable=SC2016 # The loop is evaluated below.
  loop="for word in $text"$'\n''do words+=("$word"); done'
  if ! "$BASH" -n -c "$loop" 2>/dev/null; then
    refuse "The run input must be one command, without &&, ||, |, ; or a redirection. Set up in an earlier step, give working-directory, or put the commands in a script."
  fi
  set +o noglob +o nounset
  eval "$loop"
  set -o noglob -o nounset
}

words_of_run() {
  if [ "${INPUT_EXIT_CODE-unknown}" != unknown ] || ! is_blank "${INPUT_RERUN:-}"; then
    refuse "The inputs exit-code and rerun are for tests that have already run. Leave them out, or leave out run."
  fi
  words=(run "--reruns=${INPUT_RERUNS:-0}")
  add_shared_flags
  add_lines --report= "${INPUT_PATH:-}"
  words+=(--)
  add_test_command
}

words_of_gate() {
  local code
  if is_blank "${INPUT_PATH:-}"; then
    refuse "There is nothing to judge. Give run with your test command, or path with its reports."
  elif [ "${INPUT_RERUNS:-0}" != 0 ]; then
    refuse "The reruns input needs run. For reports of your own reruns, give rerun."
  elif is_blank "$INPUT_EXIT_CODE"; then
    refuse "The exit-code input is empty. Check the step that should set it."
  fi
  words=(gate --one-run)
  if [ "${INPUT_EXIT_CODE//[[:space:]]/}" != unknown ]; then
    for code in $INPUT_EXIT_CODE; do words+=("--exit-code=$code"); done
  fi
  add_shared_flags
  add_lines --rerun= "${INPUT_RERUN:-}"
  # The paths come last, where none can be taken for a flag.
  words+=(--)
  add_lines "" "$INPUT_PATH"
}

gate() {
  local status=0 history=${INPUT_HISTORY:-} before file
  cd -- "${INPUT_WORKING_DIRECTORY:-.}" ||
    refuse "The working-directory input names no folder. Check it, and that the code is checked out."
  if is_blank "${INPUT_RUN:-}"; then words_of_gate; else words_of_run; fi
  before=$(if [ -d "$history" ]; then recordings "$history"; fi)
  # The project under test may be an action itself, and would take these for its own inputs.
  unset "${!INPUT_@}"
  "$root/bin/mcp-qa" "${words[@]}" || status=$?
  if [ -d "$history" ]; then
    while read -r file; do
      if [ ! -e "$history/$file" ]; then echo "$file"; fi
    done <<<"$before" >"$root/removed"
    output has-history true
  fi
  return "$status"
}
