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
      pages: read # whether the site is public
      pull-requests: read # those that disable tests
    outputs:
      built: ${{ steps.cidash.outputs.built }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: cidash
        uses: ./.github/actions/cidash
        with:
          # Options of `cidash fetch`, one on each line.
          fetch-options: |
            --skip-workflow=cidash.yml

  deploy:
    needs: update
    # A fetch that failed in part makes the run red, but what it did get is still published.
    if: ${{ !cancelled() && needs.update.outputs.built == 'true' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
