name: cidash
description: >-
  Restore the CI history, fetch new runs, build the dashboard, save the history, and upload the site
  for actions/deploy-pages. Or judge a pull request's runs against that history, in a comment.
  Needs an Ubuntu runner.

inputs:
  task:
    description: "`update`, or `comment` in a workflow that `workflow_run` starts."
    default: update
  repositories:
    description: Whose runs to fetch, as OWNER/REPO, one on each line.
    default: ${{ github.repository }}
  fetch-options:
    description: Options of `cidash fetch`, one on each line, such as `--workflow=Nightly build`.
    default: ""
  fetch-token:
    description: The token for fetching. The history is always kept with the workflow's own.
    default: ${{ github.token }}
  artifact-name:
    description: The name under which the site is uploaded.
    default: github-pages

outputs:
  built:
    description: "`true` once the site is uploaded, even if fetching or saving failed in part."
    value: ${{ steps.upload.outcome == 'success' }}
  artifact-name:
    description: The input of that name.
    value: ${{ inputs.artifact-name }}
  stamp:
    description: The content of the site's stamp.txt, which no other upload has.
    value: ${{ steps.update.outputs.stamp }}

runs:
  using: composite
  steps:
    - name: Name this build of cidash
      id: build
      shell: bash
      run: echo "key=$(bash "$GITHUB_ACTION_PATH/action/install" --key)" >>"$GITHUB_OUTPUT"
    - name: Look for it in the cache
      id: cache
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.build.outputs.key }}
        path: ${{ runner.temp }}/cidash-bin
    - name: Install cidash
      shell: bash
      run: |
        bash "$GITHUB_ACTION_PATH/action/install" "$RUNNER_TEMP/cidash-bin"
        echo "$RUNNER_TEMP/cidash-bin" >>"$GITHUB_PATH"
    - name: Keep it in the cache
      if: ${{ steps.cache.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.build.outputs.key }}
        path: ${{ runner.temp }}/cidash-bin
    - name: Update the history and the site
      id: update
      if: ${{ inputs.task != 'comment' }}
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        FETCH_TOKEN: ${{ inputs.fetch-token }}
        FETCH_OPTIONS: ${{ inputs.fetch-options }}
        FETCH_FROM: ${{ inputs.repositories }}
      run: bash "$GITHUB_ACTION_PATH/action/update"
    - name: Comment on the pull request
      if: ${{ inputs.task == 'comment' }}
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        FETCH_OPTIONS: ${{ inputs.fetch-options }}
        COMMIT: ${{ github.event.workflow_run.head_sha }}
        WORKFLOW_ID: ${{ github.event.workflow_run.workflow_id }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/action/comment"
    - name: Upload the site
      id: upload
      if: ${{ !cancelled() && steps.update.outputs.site != '' }}
      uses: actions/upload-pages-artifact@v5
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ steps.update.outputs.site }}
        retention-days: 7
