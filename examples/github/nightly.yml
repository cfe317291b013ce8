# Copy this file to .github/workflows/ in a repository that has an understudy.yaml. Then:
#  1. Set the repository variables UNDERSTUDY_GIT and UNDERSTUDY_REV to the Git URL and commit to install Understudy from.
#  2. Replace `npm ci` with the commands that install the dependencies of your `app.start`.
name: Agent UI acceptance

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: agent-ui-acceptance

jobs:
  install:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/cache@v5
        id: cache
        with:
          path: tool
          key: understudy-${{ runner.arch }}-${{ vars.UNDERSTUDY_REV }}
      - if: steps.cache.outputs.cache-hit != 'true'
        env:
          SOURCE: ${{ vars.UNDERSTUDY_GIT }}
          REV: ${{ vars.UNDERSTUDY_REV }}
        run: cargo install --locked --root tool --git "${SOURCE:?set UNDERSTUDY_GIT}" --rev "${REV:?set UNDERSTUDY_REV}" acp-understudy
      - uses: actions/upload-artifact@v7
        with:
          name: understudy
          path: tool/bin/understudy
          overwrite: true
          retention-days: 1

  shard:
    needs: install
    # This image includes Chrome and a matching chromedriver.
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: npm ci
      - uses: actions/download-artifact@v8
        with:
          name: understudy
          path: ${{ runner.temp }}
      - name: Run this shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          sudo install "$RUNNER_TEMP/understudy" /usr/local/bin
          export CHROME_BIN=/usr/bin/google-chrome CHROMEDRIVER="$CHROMEWEBDRIVER/chromedriver"
          understudy run --shard "$SHARD" --seed "$GITHUB_RUN_ID" --label nightly --out evidence/shard
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: evidence/shard
          overwrite: true
          retention-days: 7

  record:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: understudy
      - run: sudo install understudy /usr/local/bin
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - name: Merge the shards
        run: understudy merge shards --out tonight/record
      - name: Write the job summary
        id: summary
        if: ${{ !cancelled() }}
        run: understudy show tonight/record --markdown >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/restore@v5
        if: ${{ !cancelled() }}
        with:
          path: nights
          key: nights-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nights-
      - name: Chart the history
        id: history
        if: ${{ !cancelled() && steps.summary.outcome == 'success' }}
        run: |
          install -D tonight/record/record.json "nights/$GITHUB_RUN_ID/record.json"
          understudy history nights --out tonight/history.html
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && steps.history.outcome == 'success' }}
        with:
          path: nights
          key: nights-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: evidence
          path: tonight
          overwrite: true
