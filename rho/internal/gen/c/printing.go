package c

import (
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
)

func newPrinter() *emit.Printer { return &emit.Printer{Unit: "    "} }

// newFile returns a printer that holds a generated file's opening line.
func newFile() *emit.Printer {
	out := newPrinter()
	out.Linef("// %s", emit.Banner)
	out.Blank()
	return out
}

// commentBreakers would end a block comment, open another, or form the trigraph for a backslash.
var commentBreakers = strings.NewReplacer("*/", "* /", "/*", "/ *", "??/", "?? /")

func printDoc(out *emit.Printer, doc string) {
	for strings.Contains(doc, "*/") || strings.Contains(doc, "/*") || strings.Contains(doc, "??/") {
		doc = commentBreakers.Replace(doc)
	}
	switch lines := emit.CommentLines(doc); len(lines) {
	case 0:
	case 1:
		out.Linef("/** %s */", lines[0])
	default:
		out.Linef("/**")
		for _, line := range lines {
			out.Linef("%s", strings.TrimRight(" * "+line, " "))
		}
		out.Linef(" */")
	}
}

func fingerprint(text ...[]byte) string {
	hash := fnv.New64a()
	for _, part := range text {
		hash.Write(part)
	}
	return fmt.Sprintf("%016X", hash.Sum64())
}
