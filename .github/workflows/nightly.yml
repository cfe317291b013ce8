# Runs all checks against the bundled panel each night, in three shards, and uploads the merged record.
name: Nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

defaults:
  run:
    shell: bash

jobs:
  shard:
    runs-on: ubuntu-latest
    # A Debian image, so that ./dev can install Chromium and chromedriver.
    container: rust:1.100-bookworm
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Let the record read the commit
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: Run this shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: ./dev acceptance:agent-ui --shard "$SHARD" --seed "$GITHUB_RUN_ID" --repeat 2 --label nightly --out evidence/shard
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: evidence/shard
          overwrite: true
          retention-days: 7

  long-tests:
    runs-on: ubuntu-latest
    container: rust:1.100-bookworm
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        command: [grid, faults]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: ./dev ${{ matrix.command }}

  record:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: rust:1.100-bookworm
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: cargo install --locked --debug --path .
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: evidence/shards
      - name: Merge the shards
        run: understudy merge evidence/shards --out evidence/tonight/record
      - name: Write the job summary
        id: summary
        if: ${{ !cancelled() }}
        run: understudy show evidence/tonight/record --markdown >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/restore@v5
        if: ${{ !cancelled() }}
        with:
          path: evidence/nights
          key: nights-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nights-
      - name: Chart the history
        id: history
        if: ${{ !cancelled() && steps.summary.outcome == 'success' }}
        run: |
          install -D evidence/tonight/record/record.json "evidence/nights/$GITHUB_RUN_ID/record.json"
          understudy history evidence/nights --out evidence/tonight/history.html
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && steps.history.outcome == 'success' }}
        with:
          path: evidence/nights
          key: nights-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: evidence
          path: evidence/tonight
          overwrite: true
