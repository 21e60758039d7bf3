package testenv

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// startDir is the package's folder, where go test starts a test.
var startDir, _ = os.Getwd()

// notSources are folders that tools write.
var notSources = []string{".git", "build", "node_modules"}

// WatchSources makes go test run this package's tests again once any file of the module changes.
//
// Its cache of results sees only what the test's own process opens, and not what a compiler or
// another program reads. Every function here that finds or runs a program calls WatchSources.
func WatchSources(t testing.TB) {
	t.Helper()
	if err := listSources(); err != nil {
		t.Fatal(err)
	}
}

// listSources opens each folder, for which the cache records the size and time of every entry.
var listSources = sync.OnceValue(func() error {
	// Bazel knows a test's inputs, and gives it no others.
	if os.Getenv("TEST_SRCDIR") != "" {
		return nil
	}
	root := Root()
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && slices.Contains(notSources, entry.Name()) {
			return filepath.SkipDir
		}
		return err
	})
})

// Root returns the folder of the rules_rho module, also from one nested in it. There is none under Bazel.
func Root() string {
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if text, _ := os.ReadFile(filepath.Join(dir, "go.mod")); strings.Contains(string(text), "module github.com/rules-rho/rules_rho\n") {
			return dir
		}
	}
	return startDir
}
