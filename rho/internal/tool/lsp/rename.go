package lsp

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/tool/lsp/workspace"
)

// renamable returns the symbol at the cursor, and the bare name there.
func (r *fileRequest) renamable() (*symbol, diag.Span, error) {
	m, _ := r.mention()
	switch {
	case m.implied() != nil && m.reference != nil:
		return nil, m.span, fmt.Errorf("%s is named after %s %q; rename that", m.span.Text(), m.symbol.kind.word, m.symbol.Name.Text)
	case m.symbol == nil || !m.symbol.hasOwnName():
		return nil, m.span, errors.New("there is no declaration, field or value here to rename")
	case m.reference != nil && r.byStart[m.span.Start] != nil:
		return nil, m.span, fmt.Errorf("%s gives %q its id, and is named after it; rename that", m.span.Text(), m.symbol.Name.Text)
	}
	return m.symbol, lastPart(m.span, m.symbol.Name.Text), nil
}

func lastPart(use diag.Span, bare string) diag.Span {
	use.Start = use.End - len(bare)
	return use
}

func (s *server) prepareRename(r *fileRequest) (any, error) {
	_, name, err := r.renamable()
	if err != nil {
		return nil, err
	}
	return r.rangeOf(name), nil
}

// renaming is the edits of a rename, and each unit that it can affect, as that was before.
type renaming struct {
	*server
	request *fileRequest
	edits   map[place]diag.Edit
	before  map[string]*view
}

// afresh looks at the disk first, so that a use in a file that was written behind the editor's back is not missed.
func afresh(handle handler) handler {
	return func(s *server, params json.RawMessage) (any, error) {
		s.rereadDisk()
		return handle(s, params)
	}
}

// rename makes the edits, compiles the result, and hands them over only if every name still means what it did.
func (s *server) rename(r *fileRequest) (any, error) {
	if !naming.IsIdentifier(r.NewName) {
		return nil, fmt.Errorf(`%q is not a name; use A to Z, digits and "_", and no digit first`, r.NewName)
	}
	if !s.workspace.IsWhole() {
		return nil, fmt.Errorf("the workspace has over %d files and folders, so not every use can be found", workspace.MaxEntries)
	}
	target, _, err := r.renamable()
	if err != nil {
		return nil, err
	}
	n := &renaming{server: s, request: r, edits: map[place]diag.Edit{}, before: map[string]*view{}}
	if err := n.collect(target, r.NewName); err != nil {
		return nil, err
	}
	fixes, texts := map[string]diag.Fix{}, map[string][]byte{}
	for at, edit := range n.edits {
		if workspace.IsBazelOutput(at.path) {
			return nil, fmt.Errorf("this would change %s, which Bazel fetched or generated; rename it at its source", at.path)
		}
		fixes[at.path] = diag.Fix{Edits: append(fixes[at.path].Edits, edit)}
	}
	for path, fix := range fixes {
		fixes[path] = diag.Fix{Edits: fix.InOrder()}
		texts[path] = edited(fixes[path])
	}
	var cautions []string
	for _, key := range slices.Sorted(maps.Keys(n.before)) {
		before := n.before[key]
		after := newView(before.unit, s.workspace.Compile(before.unit, texts))
		if err := n.verify(before, after, fixes); err != nil {
			return nil, fmt.Errorf("%q cannot become %q: %w", target.Name.Text, r.NewName, err)
		}
		cautions = append(cautions, n.changedIDs(before, after)...)
	}
	slices.Sort(cautions)
	caution := strings.Join(slices.Compact(cautions), " ")
	if caution != "" {
		s.warn(caution)
	}
	return s.workspaceEdit(fixes, caution), nil
}

// collect renames a symbol, its uses, the messages that it implies, and the values of MessageId that number any of them.
func (n *renaming) collect(target *symbol, name string) error {
	declared := n.placeOf(target.Name.Span)
	if _, done := n.edits[declared]; done {
		return nil
	}
	n.edits[declared] = diag.Edit{Span: target.Name.Span, Text: name}
	for _, unit := range n.unitsAround(declared.path, n.request) {
		if n.before[unit.Key] == nil {
			n.before[unit.Key] = n.view(unit)
		}
		v := n.before[unit.Key]
		if i := slices.IndexFunc(v.Findings, isError); i >= 0 {
			return fmt.Errorf("a mistake could hide a use or a clash, so mend it first: %s", located(v.Findings[i]))
		}
		for _, use := range v.References {
			if use.Target.End == 0 || n.placeOf(use.Target) != declared {
				continue
			}
			was, now := spellings(target, name, use)
			if value := v.declaredAt(use.Span); value == nil {
				at := lastPart(use.Span, was)
				n.edits[n.placeOf(at)] = diag.Edit{Span: at, Text: now}
			} else if err := n.collect(value, naming.UpperSnake(now)); err != nil {
				return err
			}
		}
	}
	return nil
}

// spellings returns the old and the new name of what a use means.
func spellings(target *symbol, name string, use resolve.Reference) (was, now string) {
	old := target.Name.Text
	if use.Declaration == nil {
		return old, name
	}
	was = use.Declaration.Declared().Name
	if target.kind == attributeKind {
		const verb = len("Get")
		return was, was[:verb] + naming.Pascal(name) + was[verb+len(naming.Pascal(old)):]
	}
	return was, name + was[len(old):]
}

// edited takes edits that are in order.
func edited(fix diag.Fix) (text []byte) {
	old, done := fix.Edits[0].Span.Source.Text, 0
	for _, edit := range fix.Edits {
		text, done = append(append(text, old[done:edit.Span.Start]...), edit.Text...), edit.Span.End
	}
	return append(text, old[done:]...)
}

func isError(f diag.Finding) bool { return !f.Warning }

func located(f diag.Finding) string {
	at := f.Span.Position()
	at.Path = filepath.Base(at.Path)
	return at.String() + ": " + f.Message
}

func (n *renaming) verify(before, after *view, fixes map[string]diag.Fix) error {
	// Names that clash already may be what the rename is to settle.
	known := mistakesOf(before)
	caused := slices.DeleteFunc(slices.Clone(mistakesOf(after)), func(f diag.Finding) bool {
		return f.Warning || slices.ContainsFunc(known, func(old diag.Finding) bool { return old.Message == f.Message })
	})
	if len(caused) > 0 {
		// A clash has a note, and the other mistakes follow from it.
		return errors.New(located(caused[max(0, slices.IndexFunc(caused, func(f diag.Finding) bool { return len(f.Notes) > 0 }))]))
	}
	meanings := map[place]resolve.Reference{}
	for _, use := range after.References {
		meanings[n.placeOf(use.Span)] = use
	}
	shifted := shifter(fixes)
	for _, use := range before.References {
		at := shifted(n.placeOf(use.Span))
		now, kept := meanings[at]
		if delete(meanings, at); !kept || n.placeOf(now.Target) != shifted(n.placeOf(use.Target)) {
			return errors.New(located(diag.Finding{Diagnostic: diag.Diagnostic{Span: use.Span, Message: use.Span.Text() + " would no longer mean what it does"}}))
		}
	}
	for _, use := range meanings {
		return fmt.Errorf("it would take the id of %s in MessageId", use.Span.Text())
	}
	return nil
}

// shifter returns a function that gives where a place will be after the edits, which are in order.
func shifter(fixes map[string]diag.Fix) func(place) place {
	growth := map[string][]int{}
	for path, fix := range fixes {
		growth[path] = []int{0}
		for i, edit := range fix.Edits {
			growth[path] = append(growth[path], growth[path][i]+len(edit.Text)-len(edit.Span.Text()))
		}
	}
	return func(at place) place {
		if fix, ok := fixes[at.path]; ok {
			before, _ := slices.BinarySearchFunc(fix.Edits, at.offset, func(edit diag.Edit, offset int) int { return edit.Span.Start - offset })
			at.offset += growth[at.path][before]
		}
		return at
	}
}

func (n *renaming) changedIDs(before, after *view) (cautions []string) {
	messagesOf := func(v *view) map[string][]*model.Message {
		byPath := map[string][]*model.Message{}
		for source, file := range v.files {
			byPath[n.workspace.PathOf(diag.Span{Source: source})] = file.Messages
		}
		return byPath
	}
	renamed := messagesOf(after)
	for path, messages := range messagesOf(before) {
		for i, was := range messages {
			now, subject := renamed[path][i], "event "+was.Name
			if was.ID == now.ID || was.RPC != nil && was != was.RPC.Request {
				continue
			}
			remedy := fmt.Sprintf("write @id(0x%04X) after its name", was.ID)
			if was.RPC != nil {
				if subject = "rpc " + was.RPC.Name; before.declaredAt(was.Span).kind == attributeKind {
					remedy = "number its messages in MessageId"
				}
			}
			cautions = append(cautions, fmt.Sprintf("The id of %s is derived from its name, and changes from 0x%04X to 0x%04X, which boards in the field will not know. To keep it, %s.",
				subject, was.ID, now.ID, remedy))
		}
	}
	return cautions
}
