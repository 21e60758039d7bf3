// Package header reads what a build tool needs to know about a .rho file, with
// the compiler's own parser and without opening the files that it includes.
package header

import (
	"bytes"
	"io"
	"os"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

// Header is what a file says about its place in a build.
type Header struct {
	// Namespace is "" if the file declares none.
	Namespace string
	// Includes holds the included paths as written.
	Includes []string
	// Program is set for a file of ordinary Rho code that declares no schema.
	Program bool
}

// Read parses the file at path. The error of a file that does not parse reads
// as the compiler prints it. The mistakes of a program are not reported.
func Read(path string) (Header, error) {
	in, err := os.Open(path)
	if err != nil {
		return Header{}, err
	}
	defer in.Close()
	// Most files fit, and so take one read.
	data := bytes.NewBuffer(make([]byte, 0, 4096))
	if _, err := data.ReadFrom(io.LimitReader(in, syntax.MaxFileSize+1)); err != nil {
		return Header{}, err
	}
	file, mistakes := syntax.Parse(path, data.Bytes())
	h := Header{Namespace: file.Namespace(), Program: file.IsProgram()}
	if len(mistakes) > 0 && !h.Program {
		return Header{}, mistakes
	}
	for _, include := range file.Headers("include") {
		h.Includes = append(h.Includes, include.Name.Text)
	}
	return h, nil
}

// Prefix returns the name that generated code gives a namespace: "telemetry_v1"
// for "telemetry.v1", and "protocol" for none.
func Prefix(namespace string) string { return naming.Prefix(namespace) }

// GoImportPath returns path with "_" for each character that Go refuses in an import, such as a space.
func GoImportPath(path string) string { return naming.GoImportPath(path) }
