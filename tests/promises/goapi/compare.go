package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/exp/apidiff"
)

// breaks compares two outputs of flatten.
func breaks(importer types.Importer, released, current []byte) (broken []string, err error) {
	before, err := parse(importer, "released", released)
	if err != nil {
		return nil, err
	}
	after, err := parse(importer, "current", current)
	if err != nil {
		return nil, err
	}
	for _, change := range apidiff.Changes(before, after).Changes {
		if !change.Compatible {
			broken = append(broken, change.Message)
		}
	}
	// Apidiff lets a struct gain fields or order them anew, either of which breaks an unkeyed literal.
	for _, name := range before.Scope().Names() {
		was, is := literalFields(before, name), literalFields(after, name)
		if was != nil && after.Scope().Lookup(name) != nil && !slices.Equal(was, is) && !slices.Contains(madeByTheLoader, name) && name != linkOptions {
			broken = append(broken, fmt.Sprintf("%s: an unkeyed literal of %s no longer compiles; put new state in a new type", name, was))
		}
		// It also overlooks an interface that a type implements by pointer.
		for _, other := range before.Scope().Names() {
			if token.IsExported(name) && pointerImplements(before, name, other) && !pointerImplements(after, name, other) {
				broken = append(broken, fmt.Sprintf("*%s: no longer implements %s", name, other))
			}
		}
	}
	return broken, nil
}

// madeByTheLoader holds the structs that programs only read, and that gain fields as the language grows.
var madeByTheLoader = []string{"Rho_schema_Declaration", "Rho_schema_Enum", "Rho_schema_EnumValue", "Rho_schema_Field", "Rho_schema_File"}

// linkOptions gains a field for each new option of a link, as net/http's Server does.
const linkOptions = "Rho_link_Options"

func parse(importer types.Importer, name string, source []byte) (*types.Package, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, source, 0)
	if err != nil {
		return nil, err
	}
	config := types.Config{Importer: importer, IgnoreFuncBodies: true}
	return config.Check("api", files, []*ast.File{file}, nil)
}

// literalFields returns the fields of a public struct, if another package can write them all.
func literalFields(p *types.Package, name string) (fields []string) {
	object, ok := p.Scope().Lookup(name).(*types.TypeName)
	if !ok || !object.Exported() {
		return nil
	}
	if s, ok := object.Type().Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			if !field.Exported() {
				return nil
			}
			fields = append(fields, field.Name())
		}
	}
	return fields
}

func pointerImplements(p *types.Package, name, interfaceName string) bool {
	t, isType := p.Scope().Lookup(name).(*types.TypeName)
	i, bothTypes := p.Scope().Lookup(interfaceName).(*types.TypeName)
	return isType && bothTypes && i.Exported() && types.IsInterface(i.Type()) && types.AssignableTo(types.NewPointer(t.Type()), i.Type())
}
