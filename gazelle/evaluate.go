package gazelle

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"
)

// evaluate returns every string that a list may hold in some configuration, and whether those are all.
// It knows lists, sums, select, glob and the BUILD file's own variables.
func (d *directory) evaluate(list bzl.Expr) (values []string, complete bool) {
	complete = true
	followed := map[string]bool{}
	var visit func(...bzl.Expr)
	visit = func(expressions ...bzl.Expr) {
		for _, e := range expressions {
			switch e := e.(type) {
			case nil:
			case *bzl.StringExpr:
				values = append(values, e.Value)
			case *bzl.ListExpr:
				visit(e.List...)
			case *bzl.ParenExpr:
				visit(e.X)
			case *bzl.BinaryExpr:
				complete = complete && e.Op == "+"
				visit(e.X, e.Y)
			case *bzl.Ident:
				if e.Name != "None" && !followed[e.Name] {
					followed[e.Name] = true
					assigned := d.assignedTo(e.Name)
					complete = complete && assigned != nil
					visit(assigned...)
				}
			default:
				if branches, ok := selectBranches(e); ok {
					visit(branches...)
				} else if glob, ok := rule.ParseGlobExpr(e); ok && isLiteralCall(e) {
					values = append(values, d.expand(glob)...)
				} else {
					complete = false
				}
			}
		}
	}
	visit(list)
	return values, complete
}

func (d *directory) assignedTo(variable string) (values []bzl.Expr) {
	for _, statement := range d.file.File.Stmt {
		if assignment, ok := statement.(*bzl.AssignExpr); ok && isIdent(assignment.LHS, variable) {
			values = append(values, assignment.RHS)
		}
	}
	return values
}

func isIdent(e bzl.Expr, name string) bool {
	ident, ok := e.(*bzl.Ident)
	return ok && ident.Name == name
}

func selectBranches(e bzl.Expr) (branches []bzl.Expr, ok bool) {
	call, ok := e.(*bzl.CallExpr)
	if !ok || !isIdent(call.X, "select") || len(call.List) == 0 {
		return nil, false
	}
	dict, ok := call.List[0].(*bzl.DictExpr)
	if !ok {
		return nil, false
	}
	for _, entry := range dict.List {
		branches = append(branches, entry.Value)
	}
	return branches, true
}

// isLiteralCall reports whether no argument of a call is computed.
func isLiteralCall(call bzl.Expr) bool {
	return !slices.ContainsFunc(call.(*bzl.CallExpr).List, func(argument bzl.Expr) bool {
		if named, ok := argument.(*bzl.AssignExpr); ok {
			if isIdent(named.LHS, "allow_empty") {
				return false
			}
			argument = named.RHS
		}
		list, ok := argument.(*bzl.ListExpr)
		return !ok || slices.ContainsFunc(list.List, func(e bzl.Expr) bool { _, isText := e.(*bzl.StringExpr); return !isText })
	})
}

// expand reads the disk, since Bazel compiles the files that Gazelle is told to exclude too.
func (d *directory) expand(glob rule.GlobValue) []string {
	matching := func(patterns []string) (names []string) {
		for _, pattern := range patterns {
			names = d.appendMatches(names, "", strings.Split(pattern, "/"))
		}
		return names
	}
	excluded := map[string]bool{}
	for _, name := range matching(glob.Excludes) {
		excluded[name] = true
	}
	return slices.DeleteFunc(matching(glob.Patterns), func(name string) bool { return excluded[name] })
}

// appendMatches adds the files of this package that lie in a folder and match the segments of a pattern.
func (d *directory) appendMatches(names []string, folder string, pattern []string) []string {
	// What cannot be listed holds no match.
	entries, _ := os.ReadDir(d.abs(folder))
	if folder != "" && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !e.IsDir() && d.config.IsValidBuildFileName(e.Name()) }) {
		return names
	}
	anyDepth, isLast := pattern[0] == "**", len(pattern) == 1
	if anyDepth && !isLast {
		names = d.appendMatches(names, folder, pattern[1:])
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch matched, _ := path.Match(pattern[0], entry.Name()); {
		case !matched:
		case anyDepth && entry.IsDir():
			names = d.appendMatches(names, name, pattern)
		case isLast && !entry.IsDir():
			names = append(names, name)
		case !isLast && !anyDepth:
			names = d.appendMatches(names, name, pattern[1:])
		}
	}
	return names
}
