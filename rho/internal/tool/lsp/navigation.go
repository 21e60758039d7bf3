package lsp

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/tool/lsp/workspace"
)

func (s *server) definition(r *fileRequest) (any, error) {
	switch m, found := r.mention(); {
	case !found:
		return nil, nil
	case m.reference != nil:
		return []location{s.locate(m.reference.Target)}, nil
	default:
		return []location{s.locate(m.span)}, nil
	}
}

// typeDefinition goes through aliases, arrays and options, to the message, union or enum.
func (s *server) typeDefinition(r *fileRequest) (any, error) {
	var t model.Type
	switch m, _ := r.mention(); {
	case m.symbol == nil:
	case m.implied() != nil:
		t = m.implied()
	case m.symbol.alias != nil:
		t = m.symbol.alias.Type
	case m.symbol.field != nil:
		t = m.symbol.field.Type
	default:
		t, _ = first[interface {
			model.Type
			model.Named
		}](m.symbol)
	}
	if declared, ok := model.Element(t).(model.Named); ok {
		return []location{s.locate(declared.Declared().Span)}, nil
	}
	return nil, nil
}

func (s *server) links(r *fileRequest) (any, error) {
	links := []object{}
	for _, include := range r.file.Includes {
		links = append(links, object{"range": r.rangeOf(include.Span), "target": s.uriOf(workspace.Real(include.File.Path))})
	}
	return links, nil
}

// unitsAround returns every unit that can use what a file declares, and that of the request.
func (s *server) unitsAround(path string, r *fileRequest) []*workspace.Unit {
	units := slices.Clone(s.workspace.Units(path))
	if !slices.ContainsFunc(units, func(u *workspace.Unit) bool { return u.Key == r.view.unit.Key }) {
		units = append(units, r.view.unit)
	}
	return units
}

// references counts a use of an alias as one of the type that it stands for.
func (s *server) references(r *fileRequest) (any, error) {
	m, _ := r.mention()
	if m.symbol == nil {
		return nil, nil
	}
	declared, found := m.symbol.Name.Span, map[place]diag.Span{}
	if r.Context.IncludeDeclaration {
		found[s.placeOf(declared)] = declared
	}
	if m.implied() != nil {
		declared = m.implied().Span
	}
	for _, unit := range s.unitsAround(s.workspace.PathOf(declared), r) {
		v := s.view(unit)
		targets := s.withAliases(v, s.placeOf(declared), m.symbol.kind != constantKind)
		for _, use := range v.References {
			isOtherMessage := m.implied() != nil && use.Declaration != nil && use.Declaration.Declared().Name != m.implied().Name
			if use.Target.End > 0 && targets[s.placeOf(use.Target)] && !isOtherMessage {
				found[s.placeOf(use.Span)] = use.Span
			}
		}
	}
	locations := []location{}
	var along *ruler
	for _, at := range slices.SortedFunc(maps.Keys(found), func(a, b place) int { return cmp.Or(cmp.Compare(a.path, b.path), a.offset-b.offset) }) {
		if along == nil || along.source != found[at].Source {
			along = s.ruler(found[at].Source)
		}
		locations = append(locations, location{s.uriOf(at.path), along.rangeOf(found[at])})
	}
	return locations, nil
}

// withAliases returns a place, and for a type's those of the aliases that lead to it.
func (s *server) withAliases(v *view, target place, isType bool) map[place]bool {
	aliasesOf := map[place][]place{}
	for _, alias := range v.Aliases {
		o := v.outline(alias.Span.Source)
		i, _ := slices.BinarySearchFunc(o.references, alias.Span.End, func(use resolve.Reference, offset int) int { return use.Span.Start - offset })
		if end := o.byStart[alias.Span.Start].Span.End; isType && i < len(o.references) && o.references[i].Span.Start < end {
			named := s.placeOf(o.references[i].Target)
			aliasesOf[named] = append(aliasesOf[named], s.placeOf(alias.Span))
		}
	}
	found := map[place]bool{}
	for queue := []place{target}; len(queue) > 0; queue = queue[1:] {
		if !found[queue[0]] {
			found[queue[0]], queue = true, append(queue, aliasesOf[queue[0]]...)
		}
	}
	return found
}

func (s *server) highlights(r *fileRequest) (any, error) {
	m, _ := r.mention()
	if m.symbol == nil {
		return nil, nil
	}
	ranges, declared := []object{}, m.symbol.Name.Span
	if declared.Source == r.source {
		ranges = append(ranges, object{"range": r.rangeOf(declared)})
	}
	for _, use := range r.references {
		if use.Target == declared {
			ranges = append(ranges, object{"range": r.rangeOf(use.Span)})
		}
	}
	return ranges, nil
}

type documentSymbol struct {
	Name           string           `json:"name"`
	Detail         string           `json:"detail,omitempty"`
	Kind           int              `json:"kind"`
	Tags           []int            `json:"tags,omitempty"`
	Range          textRange        `json:"range"`
	SelectionRange textRange        `json:"selectionRange"`
	Children       []documentSymbol `json:"children,omitempty"`
}

type symbolInformation struct {
	Name          string   `json:"name"`
	Kind          int      `json:"kind"`
	Tags          []int    `json:"tags,omitempty"`
	Location      location `json:"location"`
	ContainerName string   `json:"containerName,omitempty"`
}

func (s *symbol) tags() []int {
	if s.isDeprecated() {
		return []int{deprecatedTag}
	}
	return nil
}

func (s *symbol) isListed() bool { return s.Name.Text != "" && s.kind != reservedKind }

func (s *server) documentSymbols(r *fileRequest) (any, error) {
	if !s.client.TextDocument.DocumentSymbol.HierarchicalDocumentSymbolSupport {
		return s.list([]symbolInformation{}, r.outline, (*symbol).isListed), nil
	}
	var nest func([]*symbol) []documentSymbol
	nest = func(symbols []*symbol) []documentSymbol {
		nested := []documentSymbol{}
		for _, s := range symbols {
			if !s.isListed() {
				continue
			}
			d := documentSymbol{Name: s.Name.Text, Kind: s.kind.symbolKind, Tags: s.tags()}
			d.Range.Start, d.SelectionRange = r.position(s.Span.Start), r.rangeOf(s.Name.Span)
			d.Children, d.Range.End = nest(s.children), r.position(s.Span.End)
			if s.field != nil {
				d.Detail = typeText(s.field.Type)
			}
			nested = append(nested, d)
		}
		return nested
	}
	return nest(r.top), nil
}

func (s *server) list(found []symbolInformation, o *outline, wanted func(*symbol) bool) []symbolInformation {
	r, namespace := s.ruler(o.tree.Source), o.tree.Namespace()
	uri := s.uriOf(s.workspace.PathOf(diag.Span{Source: o.tree.Source}))
	for _, symbol := range o.all {
		if !wanted(symbol) {
			continue
		}
		container := ""
		for parent := symbol.parent; parent != nil; parent = parent.parent {
			container = "." + parent.Name.Text + container
		}
		found = append(found, symbolInformation{
			symbol.Name.Text, symbol.kind.symbolKind, symbol.tags(), location{uri, r.rangeOf(symbol.Name.Span)}, strings.TrimPrefix(namespace+container, "."),
		})
	}
	return found
}

// mostSymbols bounds an answer. Editors ask again as the query grows.
const mostSymbols = 1000

// workspaceSymbols finds the names that have the query's letters in order. The shortest come first, as they are the nearest.
func (s *server) workspaceSymbols(params struct{ Query string }) (any, error) {
	query, found := strings.ToLower(params.Query), []symbolInformation{}
	matches := func(symbol *symbol) bool {
		rest, ok := strings.ToLower(symbol.Name.Text), symbol.hasOwnName()
		for i := 0; ok && i < len(query); i++ {
			_, rest, ok = strings.Cut(rest, query[i:i+1])
		}
		return ok
	}
	for _, file := range s.workspace.Files() {
		if !file.Tree.IsProgram() || s.documents[file.Path] != nil {
			found = s.list(found, newOutline(file.Tree, nil, nil), matches)
		}
	}
	slices.SortStableFunc(found, func(a, b symbolInformation) int { return len(a.Name) - len(b.Name) })
	return found[:min(len(found), mostSymbols)], nil
}
