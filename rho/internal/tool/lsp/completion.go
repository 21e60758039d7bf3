package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/front/load"
	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/tool/lsp/workspace"
)

// The protocol's CompletionItemKinds for what is no symbol.
const (
	annotationItem = 10
	keywordItem    = 14
	fileItem       = 17
	folderItem     = 19
)

// keywordsIn holds the words that can begin something within each kind of braces, or outside any.
var keywordsIn = map[*kind][]string{
	nil:         {"namespace", "include", "module", "const", "type", "enum", "flags", "message", "union", "rpc", "attribute", "readonly", "service"},
	serviceKind: {"rpc", "event", "attribute", "readonly"},
	rpcKind:     {"request", "response", "error", "upload", "download"},
	messageKind: {"extensions", "reserved"},
	eventKind:   {"extensions", "reserved"},
	blockKind:   {"extensions", "reserved"},
	unionKind:   {"reserved"},
}

type completionItem struct {
	Label         string   `json:"label"`
	Kind          int      `json:"kind"`
	Detail        string   `json:"detail,omitempty"`
	Documentation string   `json:"documentation,omitempty"`
	Tags          []int    `json:"tags,omitempty"`
	TextEdit      textEdit `json:"textEdit"`
}

type completer struct {
	*fileRequest
	*cursor
	replaced textRange
	items    []completionItem
}

func (s *server) complete(r *fileRequest) (any, error) {
	c := &completer{fileRequest: r, cursor: newCursor(r.outline, r.at), items: []completionItem{}}
	c.replaced = r.rangeOf(c.typed)
	switch {
	case c.inComment:
	case c.inString && c.previous(1) == "include":
		c.includePaths(s.workspace)
	case !c.inString:
		c.names()
	}
	return c.items, nil
}

func (c *completer) names() {
	var block *kind
	if c.block != nil {
		block = c.block.kind
	}
	// A keyword is a name where it follows ":" or another keyword, as in "message event".
	previous, beginsDeclaration := c.previous(1), slices.Contains(keywordsIn[block], c.previous(1)) && c.previous(2) != ":"
	switch annotation := c.annotation(); {
	case previous == "@":
		c.annotations()
	case annotation == "range" || annotation == "id":
		c.constants(func(t model.Scalar) bool { return t != model.Bool && (annotation == "range" || !t.IsFloat()) })
	case annotation != "":
	case previous == "[" || previous == "<=" || previous == "reserved" && beginsDeclaration:
		c.constants(isInteger)
	case c.memberIs(serviceKind) && (previous == ":" || previous == ","):
		c.declarations(func(s *symbol, _ model.Named) bool { return s.kind == serviceKind && s != c.member })
	case previous == ":" && (c.memberIs(enumKind, flagsKind) || block == nil && c.previous(3) == "enum"):
		c.scalars(func(t model.Scalar) bool { return isInteger(t) && (c.previous(3) != "flags" || !t.IsSigned()) })
	case previous == ":" || previous == "=" && block == nil && c.previous(3) == "type":
		c.types()
	case previous == "=" || previous == "|":
		c.values()
	case beginsDeclaration && previous == "event":
		c.declarations(func(s *symbol, _ model.Named) bool { return s.message != nil })
	case beginsDeclaration && previous == "readonly":
		c.keywords("attribute")
	case beginsDeclaration && block != rpcKind:
	case block == enumKind && c.block.Name.Text == "MessageId":
		c.unnumbered()
	default:
		c.keywords(keywordsIn[block]...)
	}
}

func isInteger(t model.Scalar) bool { return t != model.Bool && !t.IsFloat() }

func (c *completer) add(item completionItem) {
	if item.TextEdit.Range = c.replaced; item.TextEdit.NewText == "" {
		item.TextEdit.NewText = item.Label
	}
	c.items = append(c.items, item)
}

func (c *completer) isQualified() bool { return strings.Contains(c.typed.Text(), ".") }

func (c *completer) keywords(words ...string) {
	for _, word := range words {
		if !c.isQualified() {
			c.add(completionItem{Label: word, Kind: keywordItem})
		}
	}
}

func (c *completer) scalars(wanted func(model.Scalar) bool) {
	for i, name := range model.ScalarNames() {
		if wanted(model.Scalar(i)) {
			c.keywords(name)
		}
	}
}

func (c *completer) types() {
	c.scalars(func(model.Scalar) bool { return true })
	c.keywords("string")
	isConstant := c.previous(3) == "const"
	c.declarations(func(s *symbol, d model.Named) bool {
		_, isType := d.(model.Type)
		return s.alias != nil || isType && !isConstant && s != c.block
	})
}

func (c *completer) constants(wanted func(model.Scalar) bool) {
	c.declarations(func(_ *symbol, d model.Named) bool {
		constant, ok := d.(*model.Constant)
		if ok {
			scalar, isScalar := constant.Type.(model.Scalar)
			ok = isScalar && wanted(scalar)
		}
		return ok
	})
}

// values offers what can be a field's default.
func (c *completer) values() {
	if c.block == nil && c.previous(2) == "bool" {
		c.keywords("true", "false")
	}
	if !c.memberIs(fieldKind) || c.member.field == nil {
		return
	}
	switch t := c.member.field.Type.(type) {
	case *model.Enum:
		qualifier, _ := naming.SplitQualified(c.typed.Text())
		for _, value := range t.Values {
			if qualifier == "" || qualifier == t.Name || qualifier == t.FullName() {
				s := c.view.declaredAt(value.Span)
				c.add(completionItem{Label: strings.TrimPrefix(qualifier+"."+value.Name, "."), Kind: s.kind.completionKind, Detail: cardOf(s).signature, Documentation: s.Doc, Tags: s.tags()})
			}
		}
	case model.Scalar:
		if t == model.Bool {
			c.keywords("true", "false")
		}
		c.constants(func(other model.Scalar) bool {
			return other == t || t.IsFloat() && other != model.Bool || isInteger(t) && isInteger(other)
		})
	case model.Text:
		c.declarations(func(_ *symbol, d model.Named) bool {
			constant, ok := d.(*model.Constant)
			if ok {
				_, ok = constant.Type.(model.Text)
			}
			return ok
		})
	}
}

// declarations offers those that the file can see, in full where the bare name would mean another.
func (c *completer) declarations(wanted func(*symbol, model.Named) bool) {
	visible, seen := map[*model.Namespace]bool{}, map[*model.File]bool{}
	for queue := []*model.File{c.file}; len(queue) > 0; queue = queue[1:] {
		if file := queue[0]; !seen[file] {
			seen[file], visible[file.Namespace] = true, true
			for _, include := range file.Includes {
				queue = append(queue, include.File)
			}
		}
	}
	var all []model.Named
	for _, namespace := range c.view.Schema.Namespaces {
		all = append(all, declarationsOf(namespace.Declarations)...)
	}
	all = slices.DeleteFunc(append(all, named(c.view.Aliases)...), func(d model.Named) bool { return !visible[d.Declared().File.Namespace] })
	holders := map[string]int{}
	for _, d := range all {
		holders[d.Declared().Name]++
	}
	for _, declaration := range all {
		d := declaration.Declared()
		s, label := c.view.declaredAt(d.Span), d.Name
		if c.isQualified() || holders[d.Name] > 1 && d.File.Namespace != c.file.Namespace {
			label = d.FullName()
		}
		if qualifier, _ := naming.SplitQualified(c.typed.Text()); !wanted(s, declaration) || !strings.HasPrefix(label, qualifier) {
			continue
		}
		k := s.kind
		if _, isMessage := declaration.(*model.Message); isMessage {
			k = messageKind
		}
		c.add(completionItem{Label: label, Kind: k.completionKind, Detail: k.word + " " + d.FullName(), Documentation: d.Doc, Tags: s.tags()})
	}
}

// unnumbered offers the name by which MessageId would number each message that it does not yet.
func (c *completer) unnumbered() {
	for _, message := range c.file.Namespace.Messages {
		if (message.ID == 0 || message.DerivedID) && (message.RPC == nil || message != message.RPC.Error) {
			c.add(completionItem{Label: naming.UpperSnake(message.Name), Kind: valueKind.completionKind, Detail: "the id of " + message.FullName()})
		}
	}
}

func (c *completer) annotations() {
	var site resolve.Site
	if c.member != nil {
		site = c.member.kind.site
	} else if len(c.line) > 0 && c.block == nil {
		// Until it is whole, such a line passes for ordinary code.
		site = map[string]resolve.Site{"const": resolve.OnConstant, "type": resolve.OnAlias, "enum": resolve.OnOtherType}[c.line[0].Text()]
	}
	if c.memberIs(eventUseKind) {
		site = resolve.OnMessage
	}
	for _, a := range resolve.Annotations(site) {
		isGiven := func(written syntax.Annotation) bool {
			return written.Name.Text == a.Name && !touches(written.Name.Span, c.at)
		}
		if c.member == nil || !slices.ContainsFunc(c.member.Annotations, isGiven) {
			c.add(completionItem{Label: a.Name, Kind: annotationItem, Detail: a.Example, Documentation: fmt.Sprintf("For %s.", a.Where)})
		}
	}
}

// includePaths offers the schemas, and the folders that lead to one, in the folder typed so far.
func (c *completer) includePaths(w *workspace.Workspace) {
	typedFolder := c.typed.Text()[:strings.LastIndexByte(c.typed.Text(), '/')+1]
	name := c.typed
	name.Start += len(typedFolder)
	c.replaced = c.rangeOf(name)
	offered := map[string]bool{}
	offer := func(label string, kind int) {
		if !offered[label] {
			offered[label] = true
			c.add(completionItem{Label: label, Kind: kind})
		}
	}
	for _, root := range append([]string{filepath.Dir(c.path)}, w.SearchPath(c.path)...) {
		folder := workspace.Real(filepath.Join(root, filepath.FromSlash(typedFolder)))
		for _, file := range w.Files() {
			rest, inside := strings.CutPrefix(file.Path, strings.TrimSuffix(folder, string(filepath.Separator))+string(filepath.Separator))
			if first, _, isDeeper := strings.Cut(filepath.ToSlash(rest), "/"); inside && isDeeper {
				offer(first+"/", folderItem)
			} else if inside && file.Path != c.path {
				offer(first, fileItem)
			}
		}
		// Of other repositories, only the files that are already in use are known.
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if entry.IsDir() && workspace.IsBazelOutput(folder+"/") {
				offer(entry.Name()+"/", folderItem)
			} else if load.IsSchemaName(entry.Name()) && filepath.Join(folder, entry.Name()) != c.path {
				offer(entry.Name(), fileItem)
			}
		}
	}
}
