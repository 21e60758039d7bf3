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
		w.declare("const %s: %s = %s%s", constant.Name, w.builtin(constant.Type), literal(constant.Type, constant.Value), w.annotations(constant.Marks))
	}
	for _, t := range w.file.Types {
		if w.file.rpcOf(t) == nil && !w.file.declaresAsEvent(t) {
			w.declare("%s%s %s", heading(t), w.annotations(t.Marks, idAnnotation(t)), w.block(t))
		}
	}
	for _, rpc := range w.file.RPCs {
		if w.file.ServiceOf(rpc) != nil {
			continue
		}
		if rpc.Attribute == "" {
			w.declareRPC(rpc)
		} else if strings.HasPrefix(rpc.Name, "Get") {
			w.declareAttribute(rpc)
		}
	}
	for _, service := range w.file.Services {
		w.declareService(service)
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

func heading(t *Type) string {
	text := map[Kind]string{Enum: "enum ", Message: "message ", Union: "union "}[t.Kind] + t.Name
	if t.Flags {
		text = "flags " + t.Name
	}
	if t.Base != nil {
		text += ": " + t.Base.ScalarName()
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

func (w *writer) rpc(rpc *RPC) string {
	var blocks []string
	for i, t := range []*Type{rpc.Request, rpc.Response, rpc.Error} {
		if t != nil && (t == rpc.Error || len(t.Members) > 0 || t.Reserved > 0 || t.Extensible || oneIn(w.Rand, 2)) {
			blocks = append(blocks, []string{"request ", "response ", "error "}[i]+w.block(t))
		}
	}
	if oneIn(w.Rand, 3) {
		slices.Reverse(blocks)
	}
	if rpc.Transfer != "" {
		blocks = slices.Insert(blocks, w.IntN(len(blocks)+1), w.commented(rpc.Transfer+pick(w.Rand, "", ",", ";"), ""))
	}
	return fmt.Sprintf("rpc %s%s {\n%s\n}", rpc.Name, w.annotations(Marks{Deprecated: rpc.Deprecated}, idAnnotation(rpc.Request)), strings.Join(blocks, "\n"))
}

func (w *writer) declareRPC(rpc *RPC) {
	text := w.rpc(rpc)
	if rpc.Service != "" {
		// A service goes out of use with its one rpc, or else stays.
		marks := w.annotations(Marks{Deprecated: pick(w.Rand, "", rpc.Deprecated)})
		text = fmt.Sprintf("service %s%s {\n%s\n}", strings.TrimSuffix(rpc.Service+" : "+rpc.Inherits, " : "), marks, w.commented(text, ""))
	}
	w.declare("%s", text)
}

func (w *writer) declareAttribute(get *RPC) {
	keywords := "readonly attribute"
	if slices.ContainsFunc(w.file.RPCs, func(rpc *RPC) bool { return rpc != get && rpc.Attribute == get.Attribute }) {
		keywords = "attribute"
	}
	value := get.Response.Members[0]
	value.Deprecated = get.Deprecated
	w.declare("%s %s: %s", keywords, get.Attribute, w.typed(value, ""))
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
	var lines, extensions []string
	for _, member := range t.Members {
		if line := w.line(w.member(t, member)); member.Extension {
			extensions = append(extensions, line)
		} else {
			lines = append(lines, w.reserved(member.Reserved)+line)
		}
	}
	place := len(lines)
	if t.IsOpen() {
		place = w.IntN(place + 1)
	}
	lines = slices.Insert(lines, place, w.reserved(t.Reserved))
	if t.Extensible {
		lines = append(lines, w.commented("extensions {\n"+strings.Join(extensions, "")+"}", "    ")+"\n")
	}
	return "{\n" + strings.Join(lines, "") + "}"
}

func (w *writer) line(text string) string {
	return w.commented(text+pick(w.Rand, "", "", ",", ";"), "    ") + "\n"
}

func (w *writer) reserved(size int) string {
	if size == 0 {
		return ""
	}
	return w.line("reserved " + w.length(size))
}

func (w *writer) member(t *Type, member Member) string {
	switch t.Kind {
	case Enum:
		return member.Name + " = " + w.integer(Value{Bits: uint64(member.Number)}.Scalar(t)) + w.annotations(member.Marks, wasAnnotation(member))
	case Union:
		return member.Name + ": " + w.typed(member, " = "+w.integer(member.Number))
	}
	if member.Default == nil {
		return member.Name + ": " + w.typed(member, "")
	}
	return member.Name + ": " + w.typed(member, " = "+w.value(member.Type, *member.Default))
}

func (w *writer) integer(number any) string {
	return fmt.Sprintf(pick(w.Rand, "%d", "%d", "%#x", "%#b", "%O"), number)
}

// reference writes a type, now and then through an alias. If there are annotations to inherit, some alias carries them.
func (w *writer) reference(t *Type, inherited string) string {
	if oneIn(w.Rand, 10) || inherited != "" && (t.Elem == nil || oneIn(w.Rand, 2)) {
		return w.alias(t, inherited)
	}
	switch t.Kind {
	case Option:
		return w.reference(t.Elem, inherited) + "?"
	case Array, List:
		bound := map[Kind]string{Array: "[", List: "[<="}[t.Kind] + w.length(t.Length) + "]"
		if kind := t.Elem.Kind; kind == Text || kind == Array || kind == List {
			return w.alias(t.Elem, inherited) + bound
		}
		return w.reference(t.Elem, inherited) + bound
	case Enum, Message, Union:
		return w.typeName(t)
	}
	return w.builtin(t)
}

func (w *writer) typeName(t *Type) string {
	if t.File.Namespace != w.file.Namespace && (w.schema.HasTwin(t) || oneIn(w.Rand, 2)) {
		return t.FullName()
	}
	return t.Name
}

func (w *writer) alias(t *Type, annotations string) string {
	var target string
	if oneIn(w.Rand, 4) {
		target = w.reference(t, annotations)
	} else {
		target = w.reference(t, "") + annotations
	}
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
