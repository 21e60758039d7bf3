package plan

import "github.com/rules-rho/rules_rho/rho/schema"

// Element returns what is left of a type without its arrays and lists.
func Element(t schema.Type) schema.Type {
	for {
		switch outer := t.(type) {
		case schema.Array:
			t = outer.Elem
		case schema.List:
			t = outer.Elem
		default:
			return t
		}
	}
}

// Members returns the fields of a message or the arms of a union, and nil for any other type.
func Members(t schema.Type) []*schema.Field {
	switch t := t.(type) {
	case *schema.Message:
		return t.Fields
	case *schema.Union:
		return t.Arms
	}
	return nil
}

// Types returns the enums, unions and messages of declarations, in that order.
func Types(declarations schema.Declarations) []schema.Type {
	types := make([]schema.Type, 0, len(declarations.Enums)+len(declarations.Unions)+len(declarations.Messages))
	for _, enum := range declarations.Enums {
		types = append(types, enum)
	}
	for _, union := range declarations.Unions {
		types = append(types, union)
	}
	for _, message := range declarations.Messages {
		types = append(types, message)
	}
	return types
}

// InnerFirst returns the given declared types and all that they hold, each after those that it holds.
func InnerFirst(types []schema.Type) []schema.Type {
	return InnerFirstWithin(types, func(schema.Named) bool { return true })
}

// InnerFirstWithin is InnerFirst, without the held types that are not wanted.
func InnerFirstWithin(types []schema.Type, wanted func(schema.Named) bool) []schema.Type {
	return postOrder(types, func(t schema.Type) []schema.Type {
		var held []schema.Type
		for _, member := range Members(t) {
			if named, declared := Element(member.Type).(schema.Named); declared && wanted(named) {
				held = append(held, Element(member.Type))
			}
		}
		return held
	})
}

// Needs returns the files that a file includes or refers to, perhaps with repeats.
// Files of one namespace refer to each other without an include.
func Needs(file *schema.File) []*schema.File {
	var needed []*schema.File
	for _, include := range file.Includes {
		needed = append(needed, include.File)
	}
	for _, t := range Types(file.Declarations) {
		for _, member := range Members(t) {
			if held, declared := Element(member.Type).(schema.Named); declared && held.Declared().File != file {
				needed = append(needed, held.Declared().File)
			}
		}
	}
	for _, service := range file.Services {
		for _, parent := range service.Parents {
			if parent.File != file {
				needed = append(needed, parent.File)
			}
		}
	}
	return needed
}

// Reach returns files and all that they need, each after those that it needs unless they need it too.
func Reach(files []*schema.File) []*schema.File { return postOrder(files, Needs) }

func postOrder[T comparable](roots []T, children func(T) []T) []T {
	var ordered []T
	seen := make(map[T]bool, len(roots))
	var visit func(nodes []T)
	visit = func(nodes []T) {
		for _, node := range nodes {
			if !seen[node] {
				seen[node] = true
				visit(children(node))
				ordered = append(ordered, node)
			}
		}
	}
	visit(roots)
	return ordered
}
