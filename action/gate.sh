# shellcheck shell=bash disable=SC2154 # step.sh sets action_temp.
# From the Action's inputs to one command: `mcp-qa run` if it is given tests to run, else `mcp-qa gate`.

# The variables that are set while the tests run have long names, so that they hide none of the job's.
mcp_qa_words=()

is_blank() {
  [ -z "${1//[[:space:]]/}" ]
}

# Adds each line of $2 that is not blank to the words, after the prefix $1.
add_lines() {
  local line
  while read -r line; do
    if [ -n "$line" ]; then mcp_qa_words+=("$1$line"); fi
  done <<<"${2//$'\r'/}"
}

add_shared_flags() {
  # shellcheck disable=SC2206 # Splitting is wanted, and globbing is off.
  mcp_qa_words+=(${INPUT_ARGS:-} "--output=$action_temp/report.html")
  if [ -n "${INPUT_HISTORY:-}" ]; then
    mcp_qa_words+=("--history=$INPUT_HISTORY" "--record=$INPUT_HISTORY" "--output=$action_temp/answer.json")
    add_lines --keep= "${INPUT_KEEP:-}"
  fi
  add_lines --repeats= "${INPUT_REPEATS:-}"
  add_lines --variant= "${INPUT_VARIANT:-}"
}

# Whether the line $1 starts with an assignment or with a program's file, and not with one of the shell's own words.
starts_program() {
  [[ $1 =~ ^[A-Za-z_][A-Za-z0-9_]*= ]] || [ "$(type -t -- "${1%%[[:space:]]*}")" = file ]
}

# Adds the words of the test command.
#
# A line gets a shell of its own, as a step's does. But mcp-qa meets a path such as ./mvnw only as the command itself,
# so one program with its arguments is expanded here, as the list of a `for` loop. Anything more is a syntax error there.
add_test_command() {
  local test_command=${INPUT_RUN//$'\r'/} word_loop
  test_command=${test_command#"${test_command%%[![:space:]]*}"}
  # shellcheck disable=SC2016 # The loop is evaluated below.
  word_loop="for test_word in $test_command"$'\n''do mcp_qa_words+=("$test_word"); done'
  if "$BASH" -n -c "$word_loop" 2>/dev/null && starts_program "$test_command"; then
    if [[ $test_command =~ ^[A-Za-z_][A-Za-z0-9_]*= ]]; then mcp_qa_words+=(env); fi
    set +o noglob +o nounset
    eval "$word_loop"
    set -o noglob -o nounset
  else
    mcp_qa_words+=("$BASH" -eo pipefail -c "$test_command")
  fi
}

words_of_run() {
  if is_blank "$INPUT_RUN"; then
    refuse "The run input is empty. Check the expression that should set it."
  elif [ "${INPUT_EXIT_CODE-unknown}" != unknown ] || ! is_blank "${INPUT_RERUN:-}"; then
    refuse "The inputs exit-code and rerun are for tests that have already run. Leave them out, or leave out run."
  fi
  mcp_qa_words=(run "--reruns=${INPUT_RERUNS:-0}")
  add_lines --confirm= "${INPUT_CONFIRM:-}"
  add_lines --try-new= "${INPUT_TRY_NEW:-}"
  add_shared_flags
  add_lines --report= "${INPUT_PATH:-}"
  mcp_qa_words+=(--)
  add_test_command
}

words_of_gate() {
  local code
  if is_blank "${INPUT_PATH:-}"; then
    refuse "There is nothing to judge. Give run with your test command, or path with its reports."
  elif [ "${INPUT_RERUNS:-0}" != 0 ] || ! is_blank "${INPUT_CONFIRM:-}${INPUT_TRY_NEW:-}"; then
    refuse "The reruns, confirm or try-new input needs run. For reports of your own reruns, give rerun."
  elif is_blank "$INPUT_EXIT_CODE"; then
    refuse "The exit-code input is empty. Check the step that should set it."
  fi
  mcp_qa_words=(gate --one-run)
  if [ "${INPUT_EXIT_CODE//[[:space:]]/}" != unknown ]; then
    for code in $INPUT_EXIT_CODE; do mcp_qa_words+=("--exit-code=$code"); done
  fi
  add_shared_flags
  add_lines --rerun= "${INPUT_RERUN:-}"
  # The paths come last, where none can be taken for a flag.
  mcp_qa_words+=(--)
  add_lines "" "$INPUT_PATH"
}

# Notes which of the recordings $2 are no longer in the folder $1.
note_removed() {
  local file
  while read -r file; do
    if [ ! -e "$1/$file" ]; then echo "$file"; fi
  done <<<"$2" >"$action_temp/removed"
}

gate() {
  local gate_status=0 gate_history=${INPUT_HISTORY:-} recordings_before
  cd -- "${INPUT_WORKING_DIRECTORY:-.}" ||
    refuse "The working-directory input names no folder. Check it, and that the code is checked out."
  if [ "${INPUT_RUN-none}" = none ]; then words_of_gate; else words_of_run; fi
  hide_if_restored "$gate_history"
  recordings_before=$(if [ -d "$gate_history" ]; then recordings "$gate_history"; fi)
  # The project under test may be an action itself, and would take these for its own inputs.
  unset "${!INPUT_@}"
  "$action_temp/bin/mcp-qa" "${mcp_qa_words[@]}" || gate_status=$?
  # A flag such as --help ends with 0 too, but every verdict has its report.
  if [ "$gate_status" -eq 0 ] && [ ! -f "$action_temp/report.html" ]; then
    refuse "mcp-qa ended without judging the build. Check the args input."
  fi
  # mcp-qa sets the decision too, but not after a bad flag or with --ci none.
  case $gate_status in
    0) output decision pass ;;
    1) output decision fail ;;
    *) output decision error ;;
  esac
  if [ -f "$action_temp/report.html" ]; then output has-report true; fi
  # In a test's text, JSON would escape these quotes.
  if [ "$gate_status" -eq 0 ] && grep -qs '"excuse": "flaky"' "$action_temp/answer.json"; then
    output has-excused-flake true
  fi
  if [ -d "$gate_history" ]; then
    note_removed "$gate_history" "$recordings_before"
    output has-history true
  fi
  return "$gate_status"
}
