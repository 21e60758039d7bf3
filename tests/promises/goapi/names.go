package main

import (
	"fmt"
	"go/types"
	"regexp"
	"strings"
)

// A namer spells types as the flat file does: link.Frame is Rho_link_Frame. A type of the module
// that has no public name gets an unexported one, and apidiff pairs those by where they are used.
type namer struct {
	*module
	names map[*types.TypeName]string
	// reached lists the named types in the order met. Each needs a declaration.
	reached []*types.TypeName
	// imports maps the paths of other modules' packages to their local names.
	imports map[string]string
}

var notAName = regexp.MustCompile(`\W`)

func (n *namer) publicName(object types.Object) string {
	folder := strings.TrimPrefix(object.Pkg().Path(), n.path+"/")
	return strings.ToUpper(folder[:1]) + notAName.ReplaceAllString(folder[1:], "_") + "_" + object.Name()
}

// claim gives a type of the module its name, unless it has one.
func (n *namer) claim(object *types.TypeName, name string) string {
	if n.names[object] == "" {
		n.names[object], n.reached = name, append(n.reached, object)
	}
	return n.names[object]
}

// qualified matches what spell's qualifier makes of a name.
var qualified = regexp.MustCompile("\x00([^\x00]+)\x00\\.(\\w+)")

func (n *namer) spell(t types.Type) string {
	packages := map[string]*types.Package{}
	text := types.TypeString(t, func(p *types.Package) string {
		packages[p.Path()] = p
		return "\x00" + p.Path() + "\x00"
	})
	return qualified.ReplaceAllStringFunc(text, func(match string) string {
		parts := qualified.FindStringSubmatch(match)
		p, name := packages[parts[1]], parts[2]
		if !n.owns(p) {
			n.imports[p.Path()] = notAName.ReplaceAllString(p.Path(), "_")
			return n.imports[p.Path()] + "." + name
		}
		object := p.Scope().Lookup(name).(*types.TypeName)
		if object.IsAlias() {
			return n.spell(types.Unalias(object.Type()))
		}
		return n.claim(object, fmt.Sprintf("hidden%d_%s", len(n.reached), name))
	})
}
