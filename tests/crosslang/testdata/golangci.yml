# What the staticcheck command reports by default. golangci-lint alone would pass over generated files.
version: "2"

linters:
  default: none
  enable: [staticcheck, unused]
  settings:
    staticcheck:
      checks: [all, -QF*, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022]
  exclusions:
    generated: disable

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
