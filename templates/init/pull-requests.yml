# Keeps one comment on each pull request, which says of each failure whether it is new, a known
# flake or already broken. It starts after your workflows, and uses only the default branch's files.
# Never check out or run the pull request's code here: this token can write, even for a fork.
name: CI verdict

on:
  workflow_run:
    # The names of the workflows that test pull requests.
    workflows: [@WORKFLOWS@]
    types: [completed]

permissions: {}

# Each run judges all that has ended for the commit, so a waiting one may be dropped for a later one.
concurrency:
  group: cidash-${{ github.event.workflow_run.event }}-${{ github.event.workflow_run.head_sha }}
  cancel-in-progress: false

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      actions: read # runs, logs and artifacts
      checks: read # annotations
      contents: read # the release that holds the history; write if releases are immutable
      pull-requests: write # the comment
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # All commits, for the suspects of an incident, but not the old contents of their files.
          fetch-depth: 0
          filter: blob:none
      - uses: @ACTION@
        with:
          task: comment
