# shellcheck shell=bash disable=SC2154 # step.sh sets action_temp.
# Which history this step has, and the names under which it is cached and uploaded.

# How often this job has called it with these arguments, this time included.
times_seen() {
  local mark
  mark=$(digest "$@")
  echo "$mark" >>"$action_temp/seen"
  grep -c "$mark" "$action_temp/seen"
}

# ci.yml, from OWNER/REPOSITORY/.github/workflows/ci.yml@refs/heads/main.
workflow_file() {
  local file=${GITHUB_WORKFLOW_REF:-${GITHUB_WORKFLOW:-}}
  file=${file#*/.github/workflows/}
  echo "${file%%@*}"
}

# The step's id. GitHub calls steps without one __OWNER_mcp-qa, __OWNER_mcp-qa_2 and so on, whether
# or not they run, and only that number is kept of such a name.
step_name() {
  local name=${GITHUB_ACTION:-} numbered='^__.*_([0-9]+)$'
  if [[ $name =~ $numbered ]]; then
    echo "${BASH_REMATCH[1]}"
  elif [[ $name != __* ]]; then
    echo "$name"
  fi
}

# Its arguments as one word that an artifact's name can hold.
label() {
  local word
  word=$(printf '%s ' "$@" | LC_ALL=C tr -cs 'A-Za-z0-9._' -)
  word=${word%-}
  if [ "${#word}" -gt 120 ]; then word=${word:0:80}-$(digest "$@"); fi
  echo "$word"
}

# The history folder, from the workspace. It is spelled as given, since a cache is found only under
# the path that it was saved with.
history_folder() {
  local start=${INPUT_WORKING_DIRECTORY:-.}
  start=${start%/}
  case ${INPUT_HISTORY:-} in
    "" | /* | [A-Za-z]:*) echo "${INPUT_HISTORY:-}" ;;
    *) if [ "$start" = . ]; then echo "$INPUT_HISTORY"; else echo "$start/${INPUT_HISTORY#./}"; fi ;;
  esac
}

# The names of the recordings in the folder $1, one on each line.
recordings() (
  set +o noglob
  shopt -s nullglob
  for file in "$1"/*.mcp-qa.json.gz; do echo "${file##*/}"; done
)

# As mcp-qa does in a history folder that it creates.
hide_from_git() {
  echo '*' >"$1/.gitignore"
}

# Where the folder $1 was not there before this step, it is the restoring of a cache that made it.
hide_if_restored() {
  if [ -f "$action_temp/is-new-folder" ] && [ -d "$1" ]; then hide_from_git "$1"; fi
}

move_recordings() {
  local file
  if [ ! -d "$2" ]; then
    mkdir -p "$2"
    hide_from_git "$2"
  fi
  recordings "$1" | while read -r file; do mv -f "$1/$file" "$2/"; done
}

# Where an earlier step of this job has its history in the same folder, that waits elsewhere.
set_aside() {
  local used
  touch "$action_temp/folders"
  while read -r used; do
    if [ "$used" -ef "$1" ]; then move_recordings "$1" "$action_temp/aside"; fi
  done <"$action_temp/folders"
  echo "$1" >>"$action_temp/folders"
}

keys() {
  local workflow leg=${INPUT_VARIANT:-} names repeat history folder own target
  workflow=$(workflow_file)
  if [ -z "$leg" ] && [ "${MATRIX:-null}" != null ]; then leg=$MATRIX; fi
  names=("${workflow%.y*ml}" "$GITHUB_JOB" "$RUNNER_OS" "$leg" "$(step_name)")
  # The steps inside another composite action all have that one's name.
  repeat=$(times_seen "${names[@]}")
  if [ "$repeat" -gt 1 ]; then names+=("use-$repeat"); fi
  history=mcp-qa-runs-$(digest "${names[@]}")

  rm -f "$action_temp/report.html" "$action_temp/answer.json"
  output report "$action_temp/report.html"
  output report-artifact "mcp-qa-report-$(label "${names[@]}" "${GITHUB_RUN_ATTEMPT:-1}")"
  folder=$(history_folder)
  if [ -z "$folder" ]; then return; fi
  output folder "$folder"
  if [ -e "$folder" ]; then rm -f "$action_temp/is-new-folder"; else touch "$action_temp/is-new-folder"; fi
  set_aside "$folder"

  # A restore looks among a pull request's own caches first, and stops at a match. So each branch and
  # pull request has a key of its own, and its target's newest history is asked for by name.
  own=${GITHUB_REF:-}${GITHUB_BASE_REF:+ from ${GITHUB_HEAD_REF:-}}
  target=${QUEUE_TARGET:-${GITHUB_BASE_REF:-${DEFAULT_BRANCH:-${GITHUB_REF_NAME:-}}}}
  target=refs/heads/${target#refs/heads/}
  output own "$history-$(digest "$own")-"
  # Jobs that cannot be told apart must not save under one key, since only the first would be kept.
  output new "$history-$(digest "$own")-${GITHUB_RUN_ID:-}-${GITHUB_RUN_ATTEMPT:-}-$RANDOM$RANDOM"
  if [ "$own" = "$target" ]; then
    output history-artifact "mcp-qa-history-$(label "${names[@]}")"
  else
    output target "$history-$(digest "$target")-"
    output is-new "${IS_NEW:-}"
  fi
  # Where a step has no history yet, it takes over the one under the older form of key. That knew
  # only the job and the variant, and held the runs of the first such step.
  if [ "$(times_seen "${INPUT_VARIANT:-}" "$folder")" -eq 1 ]; then
    output older "mcp-qa-history-$RUNNER_OS-$(digest "$GITHUB_JOB" "${INPUT_VARIANT:-}")-"
  fi
}

# Restoring the newest cache again brings back the recordings that `keep` has just removed.
prune() {
  local file
  while read -r file; do rm -f "$HISTORY_FOLDER/$file"; done <"$action_temp/removed"
}

# Fails a build whose red would never count towards a streak.
unsaved() {
  local message="A failure was excused as flaky, but the history could not be saved, so it would be excused for ever. Where the cache is read-only, use reruns instead."
  echo "::error title=mcp-qa::$message"
  printf '\n## ❌ FAIL: the excuse does not hold\n\n%s\n' "$message" >>"${GITHUB_STEP_SUMMARY:-/dev/null}"
  output decision fail
  exit 1
}

# Later steps find the histories of all earlier ones in the folder.
put_back() {
  if [ -d "$action_temp/aside" ]; then move_recordings "$action_temp/aside" "$HISTORY_FOLDER"; fi
}
