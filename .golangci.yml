version: "2"

run:
  build-tags: [e2e, reference]

linters:
  default: standard
  enable: [errorlint, misspell, nolintlint, unconvert]
  settings:
    misspell:
      mode: restricted
  exclusions:
    presets: [std-error-handling]
    rules:
      # Gazelle's first interface points to its second, which is not released yet.
      - path: ^gazelle/
        text: should be inlined|bazel-gazelle/v2

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
