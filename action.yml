name: cidash
description: >-
  Restore the CI history, fetch new runs, build the dashboard, save the history, and upload the site
  for actions/deploy-pages. Needs an Ubuntu runner.

inputs:
  repositories:
    description: Whose runs to fetch, as OWNER/REPO, one on each line.
    default: ${{ github.repository }}
  fetch-options:
    description: Options of `cidash fetch`, one on each line, such as `--workflow=Nightly build`.
    default: ""
  fetch-token:
    description: The token for fetching. The history is always kept with the workflow's own.
    default: ${{ github.token }}

outputs:
  built:
    description: "`true` once the site is uploaded, even if some runs could not be fetched."
    value: ${{ steps.upload.outcome == 'success' }}

runs:
  using: composite
  steps:
    - name: Build cidash
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install"
    - name: Update the history and the site
      id: update
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        FETCH_TOKEN: ${{ inputs.fetch-token }}
        FETCH_OPTIONS: ${{ inputs.fetch-options }}
        FETCH_FROM: ${{ inputs.repositories }}
      run: bash "$GITHUB_ACTION_PATH/action/update"
    - name: Upload the site
      id: upload
      if: ${{ !cancelled() && steps.update.outputs.site != '' }}
      uses: actions/upload-pages-artifact@v5
      with:
        path: ${{ steps.update.outputs.site }}
