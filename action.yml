name: mcp-qa
description: Runs your tests or reads their reports, passes or fails the build, and keeps a history that tells flaky tests from broken ones.

inputs:
  run:
    description: The command that runs the tests, such as `pytest`. It may be any lines for bash, which stops at the first that fails. An empty value is an error, since an expression then failed to give it.
    default: none
  reruns:
    description: How often the tests that fail are run again. It needs `run`.
    default: "0"
  confirm:
    description: Which passes in a rerun the whole command must confirm. It is `new`, `always` or `never`, and needs `run`.
    default: ""
  try-new:
    description: How often each new test is run, to find a flake before it is merged. It needs `run`.
    default: ""
  path:
    description: The reports, as files, directories or globs, one on each line. They are all one run. With `run`, give it only for a runner that mcp-qa does not know.
    default: ""
  exit-code:
    description: The test runner's exit code, or several. An empty value is an error, since a step then failed to give its output.
    default: unknown
  rerun:
    description: Reports from running the failures again, one path on each line, in order.
    default: ""
  args:
    description: More flags for `mcp-qa run` or `mcp-qa gate`, split at white space and never expanded.
    default: ""
  repeats:
    description: Set to `retries` if an id repeated in one report is another attempt at the same test.
    default: ""
  variant:
    description: The name of this matrix leg, which keeps its history apart.
    default: ""
  history:
    description: The folder that holds the history. If empty, none is restored, used or saved.
    default: .mcp-qa
  keep:
    description: How many runs the history keeps.
    default: "100"
  artifacts:
    description: Whether to upload the HTML report, and on the default branch the history.
    default: "true"
  working-directory:
    description: Where the tests run, and where `path`, `history` and mcp-qa.toml are looked for.
    default: .

outputs:
  decision:
    description: pass, fail, or error if the build could not be judged.
    value: ${{ steps.unsaved.outputs.decision || steps.gate.outputs.decision || 'error' }}
  tests:
    description: All tests, skipped ones included.
    value: ${{ steps.gate.outputs.tests }}
  passed:
    description: Tests that passed.
    value: ${{ steps.gate.outputs.passed }}
  failed:
    description: Tests that failed, excused or not.
    value: ${{ steps.gate.outputs.failed }}
  errored:
    description: Tests that ended in an error, excused or not.
    value: ${{ steps.gate.outputs.errored }}
  skipped:
    description: Tests that were skipped.
    value: ${{ steps.gate.outputs.skipped }}
  retried:
    description: Tests that passed only on retry.
    value: ${{ steps.gate.outputs.retried }}
  excused:
    description: Failures and errors that were excused.
    value: ${{ steps.gate.outputs.excused }}

runs:
  using: composite
  steps:
    - name: Download the binary
      id: binary
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/step.sh" download
      env:
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}

    - name: Restore the binary
      if: ${{ steps.binary.outputs.is-ready != 'true' }}
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.binary.outputs.folder }}
        key: ${{ steps.binary.outputs.key }}

    - name: Build the binary
      id: build
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/step.sh" build

    - name: Save the binary
      if: ${{ steps.build.outputs.is-built == 'true' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.binary.outputs.folder }}
        key: ${{ steps.binary.outputs.key }}

    - name: Name the history
      id: keys
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/step.sh" keys
      env:
        INPUT_VARIANT: ${{ inputs.variant }}
        INPUT_HISTORY: ${{ inputs.history }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        MATRIX: ${{ toJSON(matrix) }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        QUEUE_TARGET: ${{ github.event.merge_group.base_ref }}
        IS_NEW: ${{ github.event.action == 'opened' || github.event.created || github.event_name == 'merge_group' }}

    # Each restore adds its recordings to the same folder.
    - name: Restore the target branch's history
      id: target
      if: ${{ steps.keys.outputs.target != '' }}
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.keys.outputs.folder }}
        key: ${{ steps.keys.outputs.target }}
        restore-keys: ${{ steps.keys.outputs.target }}

    - name: Restore the history
      id: own
      if: ${{ steps.keys.outputs.own != '' }}
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.keys.outputs.folder }}
        key: ${{ steps.keys.outputs.own }}
        restore-keys: ${{ steps.keys.outputs.own }}

    # A new pull request or branch has none of its own, and would keep its target's old one alive for ever.
    - name: Take over a history with the older form of key
      if: >-
        ${{ steps.keys.outputs.older != '' && steps.own.outputs.cache-matched-key == ''
        && (steps.target.outputs.cache-matched-key == '' || steps.keys.outputs.is-new != 'true') }}
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.keys.outputs.folder }}
        key: ${{ steps.keys.outputs.older }}
        restore-keys: ${{ steps.keys.outputs.older }}

    - name: Gate and record
      id: gate
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/step.sh" gate
      env:
        INPUT_RUN: ${{ inputs.run }}
        INPUT_RERUNS: ${{ inputs.reruns }}
        INPUT_CONFIRM: ${{ inputs.confirm }}
        INPUT_TRY_NEW: ${{ inputs.try-new }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_EXIT_CODE: ${{ inputs.exit-code }}
        INPUT_RERUN: ${{ inputs.rerun }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_REPEATS: ${{ inputs.repeats }}
        INPUT_VARIANT: ${{ inputs.variant }}
        INPUT_HISTORY: ${{ inputs.history }}
        INPUT_KEEP: ${{ inputs.keep }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}

    # A history without its red runs would show no flakes, so all of these follow a failed gate too.
    - name: Add the builds that ended while the tests ran
      if: ${{ !cancelled() && steps.gate.outputs.has-history == 'true' }}
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.keys.outputs.folder }}
        key: ${{ steps.keys.outputs.own }}
        restore-keys: ${{ steps.keys.outputs.own }}

    - name: Remove the oldest runs again
      if: ${{ !cancelled() && steps.gate.outputs.has-history == 'true' }}
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/step.sh" prune
      env:
        HISTORY_FOLDER: ${{ steps.keys.outputs.folder }}

    - name: Save the history
      if: ${{ !cancelled() && steps.gate.outputs.has-history == 'true' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.keys.outputs.folder }}
        key: ${{ steps.keys.outputs.new }}

    # A flake is excused twice in a row at most, which takes counting. A save that is refused only warns.
    - name: Check that an excused flake was saved
      id: saved
      if: ${{ steps.gate.outputs.has-excused-flake == 'true' }}
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.keys.outputs.folder }}
        key: ${{ steps.keys.outputs.new }}
        lookup-only: true

    - name: Take back an excuse that cannot be counted
      id: unsaved
      if: ${{ !cancelled() && steps.gate.outputs.has-excused-flake == 'true' && steps.saved.outputs.cache-matched-key == '' }}
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/step.sh" unsaved

    # A full quota, or a server without artifacts, says nothing about the tests.
    - name: Upload the report
      if: ${{ !cancelled() && inputs.artifacts == 'true' && steps.gate.outputs.has-report == 'true' }}
      continue-on-error: true
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ steps.keys.outputs.report-artifact }}
        path: ${{ steps.keys.outputs.report }}

    - name: Upload the history
      if: ${{ !cancelled() && inputs.artifacts == 'true' && steps.gate.outputs.has-history == 'true' && steps.keys.outputs.history-artifact != '' }}
      continue-on-error: true
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ steps.keys.outputs.history-artifact }}
        path: ${{ steps.keys.outputs.folder }}/*.mcp-qa.json.gz
        include-hidden-files: true
        overwrite: true

    - name: Put back the histories of earlier steps
      if: ${{ !cancelled() && steps.keys.outputs.folder != '' }}
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/step.sh" put_back
      env:
        HISTORY_FOLDER: ${{ steps.keys.outputs.folder }}
