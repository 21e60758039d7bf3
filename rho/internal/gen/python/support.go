package python

import (
	"embed"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
)

//go:embed support/[a-z]*.py
var supportFiles embed.FS

// supportModule is a file of support. Each of its imports is one line.
type supportModule struct {
	imports []string
	code    string
}

var supportModules = sync.OnceValue(func() map[string]supportModule {
	modules := map[string]supportModule{}
	// What is embedded can always be read.
	entries, _ := supportFiles.ReadDir("support")
	for _, entry := range entries {
		text, _ := supportFiles.ReadFile("support/" + entry.Name())
		module := supportModule{code: string(text)}
		for strings.HasPrefix(module.code, "import ") || strings.HasPrefix(module.code, "from ") {
			line, rest, _ := strings.Cut(module.code, "\n")
			module.imports, module.code = append(module.imports, line), strings.TrimLeft(rest, "\n")
		}
		modules[strings.TrimSuffix(entry.Name(), ".py")] = module
	}
	return modules
})

// supportNames returns the top-level names of all support, whether or not a module carries it.
var supportNames = sync.OnceValue(func() naming.Words {
	names, definition := naming.Words{}, regexp.MustCompile(`(?m)^(?:class |def )?(_\w+)`)
	for _, module := range supportModules() {
		for _, match := range definition.FindAllStringSubmatch(module.code, -1) {
			names[match[1]] = true
		}
	}
	return names
})

// use has the generated file carry a module of support, and returns the name that is wanted from it.
func (g *generator) use(module, name string) string {
	g.supports[module] = true
	return name
}

// supportCode returns the modules that are used, each after those that it needs, and adds their other imports.
func (g *generator) supportCode() (code []byte) {
	printed := map[string]bool{"": true}
	var add func(name string)
	add = func(name string) {
		if printed[name] {
			return
		}
		printed[name] = true
		module := supportModules()[name]
		for _, line := range module.imports {
			words := strings.Fields(strings.ReplaceAll(line, ",", ""))
			if sibling, relative := strings.CutPrefix(words[1], "."); relative {
				add(sibling)
			} else if words[0] == "import" {
				g.importModule(words[1])
			} else {
				g.importFrom(words[1], words[3:]...)
			}
		}
		code = append(append(code, "\n\n"...), module.code...)
	}
	for _, name := range slices.Sorted(maps.Keys(g.supports)) {
		add(name)
	}
	return code
}
