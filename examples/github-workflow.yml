# Copy this to .github/workflows/dagcheck.yml. It expects dagcheck among your dev dependencies, and a baseline from
#   npx dagcheck check --baseline dagcheck-baseline.json --update-baseline -- python3 adapter.py
name: dagcheck
on: [push, pull_request]

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci
      # Every shard takes its seed from the baseline.
      - run: >
          npx dagcheck check --shard ${{ matrix.shard }}/4 --json shard-${{ matrix.shard }}.json
          --baseline dagcheck-baseline.json --corpus corpus
          -- python3 adapter.py
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  report:
    needs: check
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: npx dagcheck merge shard-*.json --junit junit.xml --html report.html --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: dagcheck-report
          path: |
            junit.xml
            report.html
