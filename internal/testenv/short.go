package testenv

import (
	"flag"
	"os"
	"testing"
)

// Bazel cannot pass a flag to Go tests alone, so .bazelrc sets a variable that stands for -short.
func init() {
	if os.Getenv("RHO_SHORT_TESTS") != "" {
		testing.Init()
		if err := flag.Set("test.short", "true"); err != nil {
			panic(err)
		}
	}
}
