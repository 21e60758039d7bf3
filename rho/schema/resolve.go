package schema

import (
	"math/big"

	"github.com/rules-rho/rules_rho/rho/internal/diag"
	"github.com/rules-rho/rules_rho/rho/internal/load"
	"github.com/rules-rho/rules_rho/rho/internal/naming"
	"github.com/rules-rho/rules_rho/rho/internal/syntax"
)

// resolver turns syntax trees into a Schema. After a mistake a Type is nil,
// and whatever depends on it stays silent, so that each mistake is reported once.
type resolver struct {
	schema *Schema
	set    *load.Set
	report *diag.Reporter
	clash  naming.Clashes

	files  []*fileScope
	scopes map[*Namespace]*namespaceScope
	// symbols is in declaration order, and named holds them across namespaces.
	symbols []*symbol
	named   map[string][]*symbol
	// lost holds names whose declarations were reported as broken.
	lost map[string]bool
	// includers holds, for the few files that it is asked of, every file that reaches one.
	includers map[*fileScope]map[*fileScope]bool
	// depth is how far the pass under way has descended, and tooDeep what has been reported for it.
	depth   int
	tooDeep map[string]bool
}

type fileScope struct {
	*File
	loaded     *load.File
	includes   []*fileScope
	includedBy []*fileScope
	// visible has a bit for each namespace that the file's includes reach.
	visible *big.Int
}

type namespaceScope struct {
	bit      int
	symbols  map[string]*symbol
	ordinary map[string]*syntax.Ordinary
	// incomplete is set if one of its files, or an include of one, was not read in full.
	incomplete bool
}

func resolve(set *load.Set, files []*load.File, report *diag.Reporter) *Schema {
	r := &resolver{
		schema:    &Schema{byName: map[string][]Named{}},
		set:       set,
		report:    report,
		clash:     naming.Clashes{Report: report},
		scopes:    map[*Namespace]*namespaceScope{},
		named:     map[string][]*symbol{},
		lost:      map[string]bool{},
		includers: map[*fileScope]map[*fileScope]bool{},
		tooDeep:   map[string]bool{},
	}
	r.addFiles(files)
	if !r.assignNamespaces() {
		return nil
	}
	for _, pass := range []func(){
		r.declare,
		r.defineAll,
		r.collect,
		r.layOut,
		r.inheritRPCs,
		r.assignIDs,
	} {
		if report.Full() {
			return nil
		}
		pass()
	}
	return r.schema
}

func (r *resolver) addFiles(files []*load.File) {
	scopeOf := map[*load.File]*fileScope{}
	for _, loaded := range files {
		file := &fileScope{File: &File{Path: loaded.Source.Path, Module: loaded.Module()}, loaded: loaded}
		scopeOf[loaded] = file
		r.files = append(r.files, file)
		r.schema.Files = append(r.schema.Files, file.File)
	}
	for _, file := range r.files {
		for _, include := range file.loaded.Includes {
			target, name := scopeOf[include.File], include.Header.Name
			file.includes = append(file.includes, target)
			target.includedBy = append(target.includedBy, file)
			file.Includes = append(file.Includes, Include{Path: name.Text, Span: name.Span, File: target.File})
		}
	}
}

// collect lists each declaration in its file, its namespace and the schema's index.
func (r *resolver) collect() {
	for _, s := range r.symbols {
		if s.model == nil {
			continue
		}
		s.file.add(s.model)
		s.file.Namespace.add(s.model)
		r.schema.byName[s.name.Text] = append(r.schema.byName[s.name.Text], s.model)
	}
}

func (d *Declarations) add(declaration Named) {
	switch declaration := declaration.(type) {
	case *Constant:
		d.Constants = append(d.Constants, declaration)
	case *Enum:
		d.Enums = append(d.Enums, declaration)
	case *Message:
		d.Messages = append(d.Messages, declaration)
	case *Union:
		d.Unions = append(d.Unions, declaration)
	case *RPC:
		d.RPCs = append(d.RPCs, declaration)
	case *Service:
		d.Services = append(d.Services, declaration)
	}
}

// withinDepth reports whether a chain of that many levels is allowed. One chain
// passes the limit at many places, so each kind of thing is reported once.
func (r *resolver) withinDepth(levels int, at Span, things string) bool {
	if levels <= load.MaxDepth {
		return true
	}
	if !r.tooDeep[things] {
		r.tooDeep[things] = true
		r.report.Errorf(at, "%s nest deeper than the limit of %d levels", things, load.MaxDepth)
	}
	return false
}
