name: mcp-qa
description: Passes or fails a build from its test reports, and keeps a history that tells flaky tests from broken ones.

inputs:
  path:
    description: The reports, as files, directories or globs, one on each line. They are all one run.
    required: true
  exit-code:
    description: The test runner's exit code, or several. An empty value is an error, since a step then failed to give its output.
    default: unknown
  rerun:
    description: Reports from running the failures again, one path on each line, in order.
    default: ""
  args:
    description: More flags for `mcp-qa gate`, split at white space and never expanded.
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

outputs:
  decision:
    description: pass, fail, or error if the build could not be judged.
    value: ${{ steps.gate.outputs.decision }}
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
    - name: Name the caches
      id: keys
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/step.sh" keys
      env:
        INPUT_VARIANT: ${{ inputs.variant }}

    - name: Restore the binary
      id: binary
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/mcp-qa/bin
        key: ${{ steps.keys.outputs.binary }}

    - name: Build the binary
      if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/step.sh" build

    - name: Save the binary
      if: steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/mcp-qa/bin
        key: ${{ steps.keys.outputs.binary }}

    - name: Restore the history
      if: inputs.history != ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ inputs.history }}
        key: ${{ steps.keys.outputs.history }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.keys.outputs.history }}-

    - name: Gate and record
      id: gate
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/step.sh" gate
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_EXIT_CODE: ${{ inputs.exit-code }}
        INPUT_RERUN: ${{ inputs.rerun }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_REPEATS: ${{ inputs.repeats }}
        INPUT_VARIANT: ${{ inputs.variant }}
        INPUT_HISTORY: ${{ inputs.history }}
        INPUT_KEEP: ${{ inputs.keep }}

    # A history without its red runs would show no flakes, so this also follows a failed gate.
    - name: Save the history
      if: ${{ !cancelled() && steps.gate.outputs.has-history == 'true' }}
      uses: actions/cache/save@v6
      with:
        path: ${{ inputs.history }}
        key: ${{ steps.keys.outputs.history }}-${{ github.run_id }}-${{ github.run_attempt }}
