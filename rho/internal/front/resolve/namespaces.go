package resolve

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

var (
	versionSuffix = startup.Regexp(`(?:^|\.)v([0-9]+)$`)
	digits        = startup.Regexp(`[0-9]+`)
	nearVersion   = startup.Regexp(`(?:^|\.)([vV]_?[0-9]\w*)$`)
)

// assignNamespaces puts every file in a namespace. It returns false if some file's is not known.
func (r *resolver) assignNamespaces() bool {
	byName := map[string]*model.Namespace{}
	prefixes := r.clash.Scope("generated code", "")
	for _, file := range r.files {
		r.checkSingle(file, "module")
		header := r.checkSingle(file, "namespace")
		if header == nil || header.Name.Text == "" {
			continue
		}
		name := header.Name
		if byName[name.Text] == nil {
			r.checkIdentifier(syntax.Name{Text: strings.ReplaceAll(name.Text, ".", "_"), Span: name.Span})
			prefixes.Declare(naming.Origin{Kind: "namespace", Name: name.Text, Span: name.Span}, naming.Prefix(name.Text))
			byName[name.Text] = &model.Namespace{Name: name.Text, Version: r.version(name)}
		}
		file.Namespace, file.NamespaceSpan = byName[name.Text], name.Span
		model.SetDoc(file.File, header.Doc)
	}
	if len(byName) == 0 {
		byName[""] = &model.Namespace{Version: 1}
	}
	names := slices.Sorted(maps.Keys(byName))
	for bit, name := range names {
		r.schema.Namespaces = append(r.schema.Namespaces, byName[name])
		r.scopes[byName[name]] = &namespaceScope{bit: bit, symbols: map[string]*symbol{}, ordinary: map[string]*syntax.Ordinary{}}
	}
	known := true
	for _, file := range r.files {
		if file.Namespace == nil {
			file.Namespace = byName[names[0]]
			known = r.mayJoin(file, names) && known
		}
		file.Namespace.Files = append(file.Namespace.Files, file.File)
		scope := r.scopes[file.Namespace]
		scope.incomplete = scope.incomplete || file.loaded.Incomplete
	}
	return known
}

// checkSingle returns a file's header line of a kind that it may have only one of.
func (r *resolver) checkSingle(file *fileScope, keyword string) *syntax.Header {
	headers := file.loaded.Headers(keyword)
	if len(headers) == 0 {
		return nil
	}
	for _, extra := range headers[1:] {
		r.report.Settlef(extra.Span, diag.Note{Span: headers[0].Span, Message: "the first is here"}, diag.Remove(extra.Span),
			"a file has at most one %s line", keyword)
	}
	return headers[0]
}

// mayJoin reports whether it is clear, or of no consequence, which namespace a file with none joins.
func (r *resolver) mayJoin(file *fileScope, namespaces []string) bool {
	if len(namespaces) == 1 {
		return true
	}
	if file.loaded.Damaged {
		return false
	}
	for _, decl := range file.loaded.Decls {
		_, isOrdinary := decl.(*syntax.Ordinary)
		if header, isHeader := decl.(*syntax.Header); isOrdinary || isHeader && header.Keyword != "include" {
			continue
		}
		r.report.Errorf(decl.Base().Span, "this file has no namespace, and is read with files that have several (%s); add a namespace line",
			strings.Join(namespaces, ", "))
		return false
	}
	return true
}

func (r *resolver) version(namespace syntax.Name) uint8 {
	if match := versionSuffix().FindStringSubmatch(namespace.Text); match != nil {
		version, err := strconv.ParseUint(match[1], 10, 8)
		if err != nil {
			r.report.Errorf(namespace.Span, "version %s does not fit in the version byte; the highest is v255", match[1])
		}
		return uint8(version)
	}
	if match := nearVersion().FindStringSubmatch(namespace.Text); match != nil {
		version := "v" + digits().FindString(match[1])
		fixes := diag.Replace(namespace.Span, strings.TrimSuffix(namespace.Text, match[1])+version)
		r.report.Advisef(namespace.Span, fixes, "%q is not a version, so the version byte is 1; a version is \"v\" and digits, as in v2", match[1])
	}
	return 1
}

// sees reports whether a file's own namespace, or one that its includes reach, is the given one.
func (r *resolver) sees(file *fileScope, namespace *model.Namespace) bool {
	return r.visibleFrom(file).Bit(r.scopes[namespace].bit) == 1
}

func (r *resolver) visibleFrom(file *fileScope) *big.Int {
	if file.visible == nil {
		file.visible = new(big.Int).SetBit(new(big.Int), r.scopes[file.Namespace].bit, 1)
		for _, included := range file.includes {
			file.visible.Or(file.visible, r.visibleFrom(included))
		}
	}
	return file.visible
}

// reaches reports whether from is target, or includes it through any chain.
func (r *resolver) reaches(from, target *fileScope) bool {
	if r.includers[target] == nil {
		found := map[*fileScope]bool{target: true}
		for queue := []*fileScope{target}; len(queue) > 0; queue = queue[1:] {
			for _, includer := range queue[0].includedBy {
				if !found[includer] {
					found[includer] = true
					queue = append(queue, includer)
				}
			}
		}
		r.includers[target] = found
	}
	return r.includers[target][from]
}
