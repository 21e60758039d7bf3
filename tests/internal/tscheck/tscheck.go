// Package tscheck compiles and lints TypeScript under the strictest settings that projects use.
package tscheck

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// A Compiler is the npm package that has a tsc.
type Compiler string

const (
	// Native is the newest TypeScript, which is also by far the quickest.
	Native Compiler = "typescript-native"
	// Classic is the last that was written in JavaScript.
	Classic Compiler = "typescript"
)

// Options holds compilerOptions, which take the place of those in tools/node/tsconfig.json.
type Options map[string]any

// Command sets dir up, and returns the arguments with which node compiles each .ts under it to a .js beside it.
func (c Compiler) Command(t testing.TB, dir string, options Options) []string {
	t.Helper()
	packages := testenv.NodeProject(t, dir)
	config, err := json.Marshal(map[string]any{"extends": filepath.Join(packages, "tsconfig.json"), "compilerOptions": options})
	if err != nil {
		t.Fatal(err)
	}
	testenv.WriteFiles(t, dir, map[string]string{"tsconfig.json": string(config)})
	return []string{filepath.Join(packages, "node_modules", string(c), "bin", "tsc"), "--project", dir}
}

// Compile runs [Compiler.Command], and ends the test at any complaint.
func (c Compiler) Compile(t testing.TB, dir string, options Options) {
	t.Helper()
	testenv.Run(t, dir, "node", c.Command(t, dir, options)...)
}

// Lint runs ESLint on files under dir, and ends the test at any complaint.
func Lint(t testing.TB, dir string, patterns ...string) {
	t.Helper()
	packages := testenv.NodePackages(t)
	eslint := []string{filepath.Join(packages, "node_modules", "eslint", "bin", "eslint.js"), "--max-warnings=0", "--config", filepath.Join(packages, "eslint.config.mjs")}
	testenv.Run(t, dir, "node", append(eslint, patterns...)...)
}
