// Package golang is the Go back end.
package golang

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"path"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/backend"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
)

const defaultPackage = "protocol"

// BackEnd writes a package with the codec, JSON, HTTP handlers and clients.
var BackEnd = &backend.BackEnd{
	Name: "go", Language: "Go",
	Files: []string{"protocol.go"},
	Options: []backend.Option{
		{Flag: "package", Attribute: "package", Usage: "the Go package's `NAME`", Default: defaultPackage, Check: checkPackage},
		{Flag: "go-strings", Attribute: "strings", Usage: "the Go type of text", Choices: []string{"inline", "native"}, Default: "inline"},
		{Flag: "go-runtime", Attribute: "runtime", Usage: "whether generated Go carries its support code, or imports it from rules_rho", Choices: []string{"inline", "shared"}, Default: "inline"},
	},
	Reserved: packageWords,
	Checked:  true,
	Linking: &backend.Linking{
		Reference:         func(importPrefix, folder string) string { return path.Join(importPrefix, folder) },
		NeedsImportPrefix: true,
		// These have a meaning of their own in an import path.
		ReservedFolders: naming.NewWords("internal vendor testdata"),
		CheckReference:  checkImportPath,
	},

	Configure: func(options map[string]string, importPath string) any {
		return settings{
			packageName:   cmp.Or(options["package"], naming.GoPackage(path.Base(cmp.Or(importPath, defaultPackage)))),
			nativeStrings: options["strings"] == "native",
			sharedRuntime: options["runtime"] == "shared",
		}
	},
	Declare:  backend.EachAlone(declareNames),
	Generate: generate,
}

type settings struct {
	packageName string
	// nativeStrings makes text fields Go strings.
	nativeStrings bool
	sharedRuntime bool
}

func settingsOf(library *plan.Library) settings { return library.Settings.(settings) }

func checkPackage(name string) error {
	if !token.IsIdentifier(name) || name == "_" {
		return fmt.Errorf("%q is not a Go package name; try %q", name, naming.GoPackage(name))
	}
	return nil
}

func checkImportPath(importPath string, needed bool) error {
	if importPath == "" && needed {
		return errors.New("importpath is empty")
	}
	if valid := naming.GoImportPath(importPath); importPath != valid {
		return fmt.Errorf("importpath %q has a character that Go refuses in an import; try %q", importPath, valid)
	}
	return nil
}
