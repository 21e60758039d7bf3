name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  bazel:
    strategy:
      fail-fast: false
      matrix:
        bazel: [7.x, 8.x, 9.x]
        module: [., examples/monorepo]
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      USE_BAZEL_VERSION: ${{ matrix.bazel }}
      RHO_REQUIRE_TOOLS: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26.8"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/rules_rho/disk
          key: bazel-${{ matrix.bazel }}-${{ matrix.module }}-${{ hashFiles('MODULE.bazel', 'go.sum') }}
      # The runner has Bazelisk, which bazelw prefers.
      - run: '"$GITHUB_WORKSPACE/bazelw" test //...'
        working-directory: ${{ matrix.module }}

  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26.8"
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
