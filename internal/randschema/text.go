package randschema

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Sources returns the text of each file, by its path.
func (s *Schema) Sources() map[string]string {
	sources := map[string]string{}
	for i, file := range s.Files {
		w := &writer{Rand: rand.New(rand.NewPCG(file.Style, 0)), schema: s, file: file, index: i}
		sources[file.Path] = w.text()
	}
	return sources
}

type writer struct {
	*rand.Rand
	schema       *Schema
	file         *File
	index        int
	declarations []string
}

func (w *writer) text() string {
	for _, constant := range w.file.Constants {
		w.declare("const %s: %s = %s", constant.Name, w.builtin(constant.Type), literal(constant.Type, constant.Value))
	}
	for _, t := range w.file.Types {
		if w.file.rpcOf(t) == nil {
			w.declare("%s %s %s", map[Kind]string{Enum: "enum", Message: "message", Union: "union"}[t.Kind], t.Name, w.block(t))
		}
	}
	for _, rpc := range w.file.RPCs {
		if rpc.Attribute == "" {
			w.declareRPC(rpc)
		} else if strings.HasPrefix(rpc.Name, "Get") {
			w.declareAttribute(rpc)
		}
	}
	if oneIn(w.Rand, 4) {
		w.declare("fn helper%d(a: u8) string {\n  return \"}\" // {\n}", w.index)
	}
	w.Shuffle(len(w.declarations), func(i, j int) { w.declarations[i], w.declarations[j] = w.declarations[j], w.declarations[i] })

	text := ""
	if name := w.file.Namespace.Name; name != "" {
		text += "namespace " + name + pick(w.Rand, "\n", ";\n")
	}
	for _, included := range w.file.Includes {
		text += "include \"" + included.Path + "\"\n"
	}
	text += "\n" + strings.Join(w.declarations, "\n\n") + pick(w.Rand, "\n", "")
	if oneIn(w.Rand, 5) {
		return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func (w *writer) declare(format string, args ...any) {
	w.declarations = append(w.declarations, w.commented(fmt.Sprintf(format, args...), ""))
}

func (w *writer) commented(text, indent string) string {
	switch comment := pick(w.Rand, comments...); w.IntN(8) {
	case 0:
		return indent + text + " // " + comment
	case 1:
		return indent + "//" + comment + "\n" + indent + text
	case 2:
		return indent + "// " + pick(w.Rand, comments...) + "\n" + indent + "//\n" + indent + "// " + comment + "\n" + indent + text
	case 3:
		return indent + "/* " + strings.ReplaceAll(comment, "*/", "") + "\n * and more */\n" + indent + text
	}
	return indent + text
}

func (w *writer) declareRPC(rpc *RPC) {
	var blocks []string
	for i, t := range []*Type{rpc.Request, rpc.Response, rpc.Error} {
		if t != nil && (t == rpc.Error || len(t.Members) > 0 || oneIn(w.Rand, 2)) {
			blocks = append(blocks, []string{"request ", "response ", "error "}[i]+w.block(t))
		}
	}
	if oneIn(w.Rand, 3) {
		slices.Reverse(blocks)
	}
	text := fmt.Sprintf("rpc %s {\n%s\n}", rpc.Name, strings.Join(blocks, "\n"))
	if rpc.Service != "" {
		text = fmt.Sprintf("service %s {\n%s\n}", strings.TrimSuffix(rpc.Service+" : "+rpc.Inherits, " : "), w.commented(text, ""))
	}
	w.declare("%s", text)
}

func (w *writer) declareAttribute(get *RPC) {
	keywords := "readonly attribute"
	if slices.ContainsFunc(w.file.RPCs, func(rpc *RPC) bool { return rpc != get && rpc.Attribute == get.Attribute }) {
		keywords = "attribute"
	}
	w.declare("%s %s: %s", keywords, get.Attribute, w.reference(get.Response.Members[0].Type))
}

// length writes a number, now and then through a constant.
func (w *writer) length(number int) string {
	if !oneIn(w.Rand, 10) {
		return strconv.Itoa(number)
	}
	name := fmt.Sprintf("LENGTH%d_OF%d", len(w.declarations), w.index)
	w.declare("const %s: u16 = %d", name, number)
	return name
}

func (w *writer) block(t *Type) string {
	text := "{\n"
	for _, member := range t.Members {
		line := member.Name
		if member.Type != nil {
			line += ": " + w.reference(member.Type)
		}
		if t.Kind != Message {
			line += " = " + fmt.Sprintf(pick(w.Rand, "%d", "%d", "%#x", "%#b", "%O"), member.Number)
		}
		text += w.commented(line+pick(w.Rand, "", "", ",", ";"), "    ") + "\n"
	}
	return text + "}"
}

// reference writes a type, now and then through an alias.
func (w *writer) reference(t *Type) string {
	if oneIn(w.Rand, 10) {
		return w.alias(t)
	}
	switch t.Kind {
	case Array, List:
		bound := map[Kind]string{Array: "[", List: "[<="}[t.Kind] + w.length(t.Length) + "]"
		if kind := t.Elem.Kind; kind == Text || kind == Array || kind == List {
			return w.alias(t.Elem) + bound
		}
		return w.reference(t.Elem) + bound
	case Enum, Message, Union:
		if t.File.Namespace != w.file.Namespace && (w.schema.HasTwin(t) || oneIn(w.Rand, 2)) {
			return t.FullName()
		}
		return t.Name
	}
	return w.builtin(t)
}

func (w *writer) alias(t *Type) string {
	target := w.reference(t)
	name := fmt.Sprintf("Alias%d_%d", w.index, len(w.declarations))
	w.declare("type %s = %s", name, target)
	return name
}

func (w *writer) builtin(t *Type) string {
	if t.Kind != Text {
		return t.ScalarName()
	}
	if t.Length == 64 && oneIn(w.Rand, 2) {
		return "string"
	}
	return fmt.Sprintf("string[%d]", t.Length)
}

// ScalarName returns a name such as "u8" or "bool".
func (t *Type) ScalarName() string {
	if t.Kind == Bool {
		return "bool"
	}
	return fmt.Sprint(map[Kind]string{Unsigned: "u", Signed: "i", Float: "f"}[t.Kind], 8*t.Length)
}

func literal(t *Type, v Value) string {
	if t.Kind == Text {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\x1b", `\x1b`, "\x7f", `\x7f`).Replace(v.Text) + `"`
	}
	return fmt.Sprint(v.Scalar(t))
}
