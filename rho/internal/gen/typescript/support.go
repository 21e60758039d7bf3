package typescript

import (
	"embed"
	"regexp"
	"strings"
	"sync"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
)

// supportFiles are modules, so that they can be checked and linted where they lie. A generated file gets only the
// declarations that it needs, as unused ones are errors to many projects. Those with a JSDoc comment stay exported.
//
//go:embed support/*.ts
var supportFiles embed.FS

// supportOrder is the order in which they are printed.
var supportOrder = []string{
	"codec", "errors", "names", "calls", "streams", "layout", "parts", "numbers", "text", "ranges", "floats", "json_write", "json_text", "json_read",
}

// A declaration is one top-level function, class, type or constant, with its comment.
type declaration struct {
	name, text string
	// words holds each word of its code, and so the declarations that it needs.
	words []string
}

var declarations = sync.OnceValue(func() (all []declaration) {
	start := regexp.MustCompile(`\n\n[^\s]`)
	heading := regexp.MustCompile(`(?m)^(export )?(?:async |declare )?(?:function\*?|class|interface|type|const) (\w+)`)
	commentOrWord := regexp.MustCompile(`(?m)^\s*(?://|/\*\*).*|\w+`)
	for _, file := range supportOrder {
		source, err := supportFiles.ReadFile("support/" + file + ".ts")
		if err != nil {
			panic(err)
		}
		for rest := strings.TrimSpace(string(source)); rest != ""; {
			text := rest
			if at := start.FindStringIndex(rest); at != nil {
				text = rest[:at[0]]
			}
			rest = strings.TrimSpace(rest[len(text):])
			// Imports have no heading.
			if match := heading.FindStringSubmatch(text); match != nil {
				if !strings.HasPrefix(text, "/**") {
					text = strings.Replace(text, match[0], strings.TrimPrefix(match[0], match[1]), 1)
				}
				all = append(all, declaration{match[2], text, commentOrWord.FindAllString(text, -1)})
			}
		}
	}
	return all
})

// supportCode returns the named declarations, and all that they need.
func supportCode(names naming.Words) (code []byte) {
	byName, needed := map[string]declaration{}, naming.Words{}
	for _, d := range declarations() {
		byName[d.name] = d
	}
	var need func(name string)
	need = func(name string) {
		if d, ours := byName[name]; ours && !needed[name] {
			needed[name] = true
			for _, word := range d.words {
				need(word)
			}
		}
	}
	for name := range names {
		need(name)
	}
	for _, d := range declarations() {
		if needed[d.name] {
			code = append(append(code, d.text...), "\n\n"...)
		}
	}
	return code
}
