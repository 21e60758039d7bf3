package golang

import (
	"bytes"
	"path"
	"slices"
)

// laterImports are those that support code has gained since the first release, for schemas that built then.
// Go refuses an import whose name another file of the package declares, so they go under names of our own.
var laterImports = []string{"encoding/base64", "math/bits", "os", "slices", "sync", "sync/atomic", "unicode/utf16"}

const laterImportPrefix = "rho"

func (g *generator) renameLaterImports(support [][]byte) {
	var names []string
	for _, importPath := range laterImports {
		if _, imported := g.imports[importPath]; imported {
			names = append(names, path.Base(importPath))
			g.imports[importPath] = laterImportPrefix + path.Base(importPath)
		}
	}
	for i, code := range support {
		support[i] = prefixQualifiers(code, names)
	}
}

// prefixQualifiers puts laterImportPrefix before each of the names that stands before an exported one.
func prefixQualifiers(code []byte, names []string) []byte {
	out, done := make([]byte, 0, len(code)+256), 0
	for from := 0; ; {
		dot := from + bytes.IndexByte(code[from:], '.')
		if dot < from || dot+1 == len(code) {
			return append(out, code[done:]...)
		}
		start := dot
		for start > 0 && isWordByte(code[start-1]) {
			start--
		}
		if from = dot + 1; code[from]-'A' < 26 && code[max(start-1, 0)] != '.' && slices.Contains(names, string(code[start:dot])) {
			out, done = append(append(out, code[done:start]...), laterImportPrefix...), start
		}
	}
}

func isWordByte(b byte) bool { return b == '_' || b-'0' < 10 || b|0x20-'a' < 26 }
