package protobuf

import (
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
)

// commentSorter gives every comment of a file to a declaration. A descriptor's own would lose
// those before a closing brace, and those of options and imports.
type commentSorter struct {
	tree *ast.FileNode
	// byOffset is keyed by where a declaration starts.
	byOffset map[int]*draft.Comments
	// loose holds paragraphs that wait for the next declaration, or for the end of the one that they are in.
	loose []string
}

func sortComments(tree *ast.FileNode) (byOffset map[int]*draft.Comments, ofFile draft.Comments) {
	s := &commentSorter{tree: tree, byOffset: map[int]*draft.Comments{}}
	inHeader := true
	for _, node := range tree.Children() {
		if inHeader && isDeclaration(node) {
			inHeader, ofFile.Above, s.loose = false, s.loose, nil
		}
		s.visit(node, nil, nil)
	}
	ofFile.Below = s.loose
	return s.byOffset, ofFile
}

func isDeclaration(node ast.Node) bool {
	switch node.(type) {
	case *ast.MessageNode, *ast.EnumNode, *ast.ServiceNode, *ast.OneofNode, *ast.GroupNode,
		*ast.FieldNode, *ast.MapFieldNode, *ast.EnumValueNode, *ast.RPCNode:
		return true
	}
	return false
}

// visit takes the innermost declaration around a node. Its owner is nil within an option or a reserved line.
func (s *commentSorter) visit(node, declaration ast.Node, owner *draft.Comments) {
	info := s.tree.NodeInfo(node)
	composite, ok := node.(ast.CompositeNode)
	if !ok {
		s.token(node, info, declaration, owner)
		return
	}
	switch node.(type) {
	case *ast.ReservedNode, *ast.ExtensionRangeNode, *ast.ExtendNode:
		owner = nil
	}
	if isDeclaration(node) {
		declaration, owner = node, &draft.Comments{Above: s.loose}
		s.byOffset[info.Start().Offset], s.loose = owner, nil
	}
	for _, child := range composite.Children() {
		s.visit(child, declaration, owner)
	}
	if node == declaration {
		owner.Below, s.loose = s.loose, nil
	}
}

func (s *commentSorter) token(node ast.Node, info ast.NodeInfo, declaration ast.Node, owner *draft.Comments) {
	leading, lastLine := paragraphs(info.LeadingComments())
	trailing, _ := paragraphs(info.TrailingComments())
	if owner == nil {
		s.loose = append(append(s.loose, leading...), trailing...)
		return
	}
	if node.Start() == declaration.Start() {
		if last := len(leading) - 1; last >= 0 && lastLine >= info.Start().Line-1 {
			owner.Doc, leading = leading[last], leading[:last]
		}
		owner.Above = append(owner.Above, leading...)
	} else {
		s.loose = append(s.loose, leading...)
	}
	for _, text := range trailing {
		owner.Add(text)
	}
}

// paragraphs joins comments that no empty line parts.
func paragraphs(comments ast.Comments) (texts []string, lastLine int) {
	var groups [][]string
	for i := range comments.Len() {
		comment := comments.Index(i)
		if i == 0 || comment.Start().Line > lastLine+1 {
			groups = append(groups, nil)
		}
		raw := strings.TrimSuffix(comment.RawText(), "\n")
		groups[len(groups)-1] = append(groups[len(groups)-1], withoutMarks(raw))
		lastLine = comment.Start().Line + strings.Count(raw, "\n")
	}
	for _, group := range groups {
		texts = append(texts, strings.Trim(strings.Join(group, "\n"), "\n"))
	}
	return texts, lastLine
}

// withoutMarks also drops Doxygen's, as in "///<" and "/**<".
func withoutMarks(comment string) string {
	body := comment[2:]
	if comment[1] == '*' {
		body = strings.TrimRight(strings.TrimSuffix(body, "*/"), "*")
	}
	if marked := strings.TrimLeft(body, comment[1:2]+"!"); marked != body {
		body = strings.TrimPrefix(marked, "<")
	}
	lines := strings.Split(body, "\n")
	for i, line := range lines {
		if i > 0 {
			line = strings.TrimPrefix(strings.TrimLeft(line, " \t"), "*")
		}
		lines[i] = strings.TrimRight(strings.TrimPrefix(line, " "), " \t")
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}
