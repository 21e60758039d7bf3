package plan

import "github.com/rules-rho/rules_rho/rho/internal/model"

// Types returns the enums, unions and messages of declarations, in that order.
func Types(declarations model.Declarations) []model.Type {
	types := make([]model.Type, 0, len(declarations.Enums)+len(declarations.Unions)+len(declarations.Messages))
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
func InnerFirst(types []model.Type) []model.Type {
	return InnerFirstWithin(types, func(model.Named) bool { return true })
}

// InnerFirstWithin is InnerFirst, without the held types that are not wanted.
func InnerFirstWithin(types []model.Type, wanted func(model.Named) bool) []model.Type {
	return postOrder(types, func(t model.Type) []model.Type {
		var held []model.Type
		for _, member := range model.Members(t) {
			if named, declared := model.Element(member.Type).(model.Named); declared && wanted(named) {
				held = append(held, model.Element(member.Type))
			}
		}
		return held
	})
}

// Needs returns the files that a file includes or refers to, perhaps with repeats.
// Files of one namespace refer to each other without an include.
func Needs(file *model.File) []*model.File {
	var needed []*model.File
	for _, include := range file.Includes {
		needed = append(needed, include.File)
	}
	for _, t := range Types(file.Declarations) {
		for _, member := range model.Members(t) {
			if held, declared := model.Element(member.Type).(model.Named); declared && held.Declared().File != file {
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
		for _, event := range service.Events() {
			if event.Service == service && event.Message.File != file {
				needed = append(needed, event.Message.File)
			}
		}
	}
	return needed
}

// Reach returns files and all that they need, each after those that it needs unless they need it too.
func Reach(files []*model.File) []*model.File { return postOrder(files, Needs) }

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
