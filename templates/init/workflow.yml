# Keeps this repository's CI history in the release `cidash-history`, and publishes its dashboard.
# Under Settings > Pages, the source must be GitHub Actions.
name: CI dashboard

on:
  schedule:
    # One run can fetch about 200 others. In a busier repository, run this up to once an hour.
    - cron: "17 5 * * *"
  push:
    branches: ["**"]
    paths:
      - cidash.ini
      - notes/**
      - .github/workflows/cidash.yml
      - .github/actions/cidash/**
  workflow_dispatch:

permissions: {}

# Each run builds on the history that the last one saved.
concurrency:
  group: cidash-${{ github.ref }}
  cancel-in-progress: false

jobs:
  update:
    if: github.event_name == 'schedule' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      actions: read # runs, logs and artifacts
      checks: read # annotations
      contents: write # the release that holds the history
      deployments: read # who made the site
      pages: read # whether the site is public
      pull-requests: read # those that disable tests
    outputs:
      built: ${{ steps.cidash.outputs.built }}
      artifact-name: ${{ steps.cidash.outputs.artifact-name }}
      stamp: ${{ steps.cidash.outputs.stamp }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # All commits, for the suspects of an incident, but not the old contents of their files.
          fetch-depth: 0
          filter: blob:none
      - id: cidash
        uses: @ACTION@
        with:
          # A re-run still has the earlier upload, and deploying refuses two of one name.
          artifact-name: github-pages-${{ github.run_attempt }}
          # Options of `cidash fetch`, one on each line.
          fetch-options: |
            --skip-workflow=cidash.yml
            --skip-workflow=cidash-pull-requests.yml

  deploy:
    needs: update
    # A fetch or a save that failed makes the run red, but the site is still published.
    if: ${{ !cancelled() && needs.update.outputs.built == 'true' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
        with:
          artifact_name: ${{ needs.update.outputs.artifact-name }}
      # GitHub can report success for a second deployment of one commit, and keep the old files.
      - name: Check that the new site is served
        env:
          PAGE_URL: ${{ steps.pages.outputs.page_url }}
          STAMP: ${{ needs.update.outputs.stamp }}
        run: |
          for try in $(seq 20); do
            answer=$(curl --silent --location --max-time 20 --output "$RUNNER_TEMP/served" \
              --write-out '%{url_effective}' "${PAGE_URL%/}/stamp.txt?$STAMP-$try") || true
            grep -qsxF "$STAMP" "$RUNNER_TEMP/served" && exit
            if [[ $answer == */login\?* || $answer == */pages/auth\?* ]]; then
              echo "::notice::The site is private, so whether it changed cannot be checked."
              exit
            fi
            sleep 30
          done
          echo "::error::GitHub still serves the old site. A new commit makes it deploy."
          exit 1
