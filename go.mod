module github.com/rules-rho/rules_rho

go 1.24.12

require (
	github.com/bazelbuild/bazel-gazelle v0.51.3
	github.com/bazelbuild/buildtools v0.0.0-20250930140053-2eb4fccefb52
	github.com/schollz/progressbar/v3 v3.19.0
	github.com/spf13/cobra v1.6.0
	github.com/spf13/pflag v1.0.5
	go.bug.st/serial v1.6.4
	golang.org/x/mod v0.23.0
	golang.org/x/sys v0.30.0
	golang.org/x/term v0.28.0
)

require (
	github.com/bazel-contrib/bazel-gazelle/v2 v2.0.0-2 // indirect
	github.com/bmatcuk/doublestar/v4 v4.9.1 // indirect
	github.com/creack/goselect v0.1.2 // indirect
	github.com/inconshreveable/mousetrap v1.0.1 // indirect
	github.com/mitchellh/colorstring v0.0.0-20190213212951-d06e56a500db // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
	golang.org/x/sync v0.11.0 // indirect
	golang.org/x/tools/go/vcs v0.1.0-deprecated // indirect
)
