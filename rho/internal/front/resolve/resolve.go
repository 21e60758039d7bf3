package resolve

import (
	"math/big"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/front/load"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// resolver turns syntax trees into a Schema. After a mistake a Type is nil,
// and whatever depends on it stays silent, so that each mistake is reported once.
type resolver struct {
	schema *model.Schema
	set    *load.Set
	report *diag.Reporter
	clash  naming.Clashes

	files  []*fileScope
	scopes map[*model.Namespace]*namespaceScope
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
	// defaults, extensions and gaps wait for later passes.
	extensions map[*model.Field]*syntax.Member
	defaults   []writtenDefault
	gaps       map[*model.Message][]gap
	// events holds each as it is written, and numbered the messages that a MessageId names.
	events         []*model.Event
	declaredEvents map[*syntax.Event]*model.Event
	numbered       map[*model.Message]bool
	// These had a mistake, so more about them would follow from it.
	badDefaults map[*model.Field]bool
	brokenEnums map[*model.Enum]bool
	// references is nil unless they are wanted.
	references map[diag.Span]Reference
}

type fileScope struct {
	*model.File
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

func newResolver(set *load.Set, report *diag.Reporter) *resolver {
	return &resolver{
		schema:      &model.Schema{},
		set:         set,
		report:      report,
		clash:       naming.Clashes{Report: report},
		scopes:      map[*model.Namespace]*namespaceScope{},
		named:       map[string][]*symbol{},
		lost:        map[string]bool{},
		includers:   map[*fileScope]map[*fileScope]bool{},
		tooDeep:     map[string]bool{},
		gaps:        map[*model.Message][]gap{},
		extensions:  map[*model.Field]*syntax.Member{},
		badDefaults: map[*model.Field]bool{},
		brokenEnums: map[*model.Enum]bool{},

		declaredEvents: map[*syntax.Event]*model.Event{},
		numbered:       map[*model.Message]bool{},
	}
}

// resolve runs every pass whatever the mistakes, so that the model holds all that could be made out.
func (r *resolver) resolve(files []*load.File) {
	r.addFiles(files)
	namespacesKnown := r.assignNamespaces()
	for _, pass := range []func(){
		r.declare,
		r.defineAll,
		r.defineDefaults,
		r.collect,
		r.layOut,
		r.checkFallbacks,
		r.inheritMembers,
		r.checkSides,
		r.assignIDs,
		r.checkEvents,
	} {
		// With a file in the wrong namespace, further mistakes would be of our making.
		if !namespacesKnown || r.report.Full() {
			r.report.Close()
		}
		pass()
	}
}

func (r *resolver) addFiles(files []*load.File) {
	scopeOf := map[*load.File]*fileScope{}
	for _, loaded := range files {
		file := &fileScope{File: &model.File{Path: loaded.Source.Path, Module: loaded.Module()}, loaded: loaded}
		scopeOf[loaded] = file
		if loaded.Extended {
			model.SetExtended(file.File)
		}
		model.SetSource(file.File, loaded.Source)
		r.files = append(r.files, file)
		r.schema.Files = append(r.schema.Files, file.File)
	}
	for _, file := range r.files {
		for _, include := range file.loaded.Includes {
			target, name := scopeOf[include.File], include.Header.Name
			file.includes = append(file.includes, target)
			target.includedBy = append(target.includedBy, file)
			r.refer(name.Span, diag.Span{Source: include.File.Source}, nil)
			file.Includes = append(file.Includes, model.Include{Path: name.Text, Span: name.Span, File: target.File})
		}
	}
}

// collect lists each declaration in its file, its namespace and the schema's index.
func (r *resolver) collect() {
	for _, s := range r.symbols {
		if s.model != nil {
			model.Add(r.schema, s.model)
		}
	}
}

// withinDepth reports whether a chain of that many levels is allowed. One chain
// passes the limit at many places, so each kind of thing is reported once.
func (r *resolver) withinDepth(levels int, at diag.Span, things string) bool {
	if levels <= load.MaxDepth {
		return true
	}
	if !r.tooDeep[things] {
		r.tooDeep[things] = true
		r.report.Errorf(at, "%s nest deeper than the limit of %d levels", things, load.MaxDepth)
	}
	return false
}
