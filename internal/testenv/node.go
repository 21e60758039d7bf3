package testenv

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// NodePackages returns the folder that tools/setup/node fills, which has node_modules, tsconfig.json and
// eslint.config.mjs. Without Node.js the test is skipped or fails, as with [Tool].
func NodePackages(t testing.TB) string {
	t.Helper()
	Tool(t, "node")
	if os.Getenv("TEST_SRCDIR") == "" {
		Tool(t, "npm")
		return strings.TrimSpace(Run(t, "", filepath.Join(Root(), "tools", "setup", "node")))
	}
	// Under Bazel the script is out of reach, and must have been run.
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	folder := filepath.Join(cache, "rules_rho", "node")
	if _, err := os.Stat(folder); err != nil {
		t.Log("run tools/setup/node")
	}
	Tool(t, filepath.Join(folder, "node_modules", ".bin", "esbuild"))
	return folder
}

// NodeProject makes dir a package of ES modules that can import those of [NodePackages], whose folder it returns.
func NodeProject(t testing.TB, dir string) string {
	t.Helper()
	packages := NodePackages(t)
	WriteFiles(t, dir, map[string]string{"package.json": `{"type": "module"}`})
	if err := os.Symlink(filepath.Join(packages, "node_modules"), filepath.Join(dir, "node_modules")); err != nil && !os.IsExist(err) {
		t.Fatal(err)
	}
	return packages
}
