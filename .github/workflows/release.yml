name: Release

on:
  push:
    tags: ["v*.*.*"]

permissions:
  contents: write

jobs:
  draft:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26.8"
      - run: tools/release "${GITHUB_REF_NAME#v}" build/release
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes build/release/{rules_rho-*,rho-*,SHA256SUMS}
        env:
          GH_TOKEN: ${{ github.token }}
