name: backend-tidy
description: Finds the faults that a change introduces in a PyTorch backend or in Vulkan code
branding: {icon: shield, color: blue}

inputs:
  package:
    description: The archive or the wheel, as a file or an address. Without one, it takes the backend-tidy on the PATH, or else builds it
    default: ""
  path:
    description: The file or folder to report on
    default: .
  build-dir:
    description: Where compile_commands.json is, if it is not in build/
    default: ""
  since:
    description: Report only what is new since this revision; by default, the base of a pull request
    default: ${{ github.event.pull_request.base.sha }}
  baseline:
    description: A file of accepted findings, from --write-baseline
    default: ""
  sarif-file:
    description: Also write SARIF there, with the known findings too, as code scanning wants it
    default: ""
  html-file:
    description: Also write the report there as one page, and upload that as an artifact
    default: ""
  fail-on-incomplete:
    description: If "true", also fail where the change adds or touches code that was not checked
    default: "false"
  verify:
    description: If "true", also build and execute the code to prove each finding
    default: "false"

runs:
  using: composite
  steps:
    - id: release
      shell: bash
      env:
        INPUT_PACKAGE: ${{ inputs.package }}
      run: '"$GITHUB_ACTION_PATH/scripts/action" key'
    - uses: actions/cache@v4
      if: ${{ steps.release.outputs.builds }}
      with:
        path: ~/.local/share/backend-tidy
        key: backend-tidy-program-${{ runner.arch }}-${{ steps.release.outputs.key }}
    - shell: bash
      env:
        INPUT_PACKAGE: ${{ inputs.package }}
      run: '"$GITHUB_ACTION_PATH/scripts/action" install'
    - uses: actions/cache/restore@v4
      id: facts
      with:
        path: ~/.cache/backend-tidy
        key: backend-tidy-facts-${{ steps.release.outputs.key }}-${{ github.job }}-${{ github.sha }}
        restore-keys: backend-tidy-facts-${{ steps.release.outputs.key }}-
    # Inputs travel in the environment, where a shell does not read them as code.
    - shell: bash
      env:
        INPUT_PACKAGE: ${{ inputs.package }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BUILD_DIR: ${{ inputs.build-dir }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_HTML_FILE: ${{ inputs.html-file }}
        INPUT_FAIL_ON_INCOMPLETE: ${{ inputs.fail-on-incomplete }}
        INPUT_VERIFY: ${{ inputs.verify }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
      run: '"$GITHUB_ACTION_PATH/scripts/action" check'
    - uses: actions/upload-artifact@v4
      if: ${{ !cancelled() && inputs.html-file != '' }}
      with:
        name: backend-tidy-report-${{ github.job }}-${{ strategy.job-index }}
        path: ${{ inputs.html-file }}
        overwrite: true
    # Findings fail the step above, and the next push should be fast all the same.
    - uses: actions/cache/save@v4
      if: ${{ !cancelled() && steps.facts.outputs.cache-primary-key && steps.facts.outputs.cache-hit != 'true' }}
      with:
        path: ~/.cache/backend-tidy
        key: ${{ steps.facts.outputs.cache-primary-key }}
