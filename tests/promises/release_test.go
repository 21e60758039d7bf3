// Package promises_test holds today's code to what each release offered and stored.
//
// A folder of testdata is one release. Its schemas and programs were written for that release, and
// its folder "recorded" is what the release made of them. Neither is edited afterwards.
package promises_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

var record = flag.String("record", "", "first record the working tree as the release in this folder of testdata")

var root = testenv.Root()

// A release is the absolute path of its folder.
type release string

func eachRelease(t *testing.T, test func(*testing.T, release)) {
	folders, _ := filepath.Glob(filepath.Join(root, "tests/promises/testdata/*"))
	if len(folders) == 0 || *record != "" && !slices.ContainsFunc(folders, func(f string) bool { return release(f).recording() }) {
		t.Fatalf("testdata has no release %s", *record)
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) { test(t, release(folder)) })
	}
}

func (r release) recording() bool { return filepath.Base(string(r)) == *record }

func (r release) path(name string) string { return filepath.Join(string(r), name) }

// recorded returns the path of a recorded file. Under -record, it writes the file first.
func (r release) recorded(t *testing.T, name string, today func() string) string {
	t.Helper()
	if r.recording() {
		testenv.WriteFiles(t, r.path("recorded"), map[string]string{name: today()})
	}
	return r.path("recorded/" + name)
}

// stillOffers fails for each line of a recorded list that today's lacks.
func (r release) stillOffers(t *testing.T, name string, today []string) {
	t.Helper()
	list := read(t, r.recorded(t, name, func() string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(today))), "\n") + "\n"
	}))
	for _, line := range lines(list) {
		if !slices.Contains(today, line) {
			t.Errorf("the release offered this, and today's code does not: %s", line)
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil || len(strings.TrimSpace(string(text))) == 0 {
		t.Fatalf("%s is missing or empty: %v", path, err)
	}
	return string(text)
}

func lines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

func copyTree(t *testing.T, to, from string) {
	t.Helper()
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
}

// filesUnder returns the paths, relative to dir, of the files whose names match.
func filesUnder(t *testing.T, dir, pattern string) (names []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if matched, _ := filepath.Match(pattern, filepath.Base(name)); matched {
			names = append(names, name)
		}
		return err
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("%s has no %s: %v", dir, pattern, err)
	}
	return names
}
