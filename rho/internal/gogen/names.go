package gogen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/naming"
	"github.com/rules-rho/rules_rho/rho/internal/plan"
	"github.com/rules-rho/rules_rho/rho/schema"
)

const codecMethods = "AppendBinary MarshalBinary UnmarshalBinary MarshalJSON UnmarshalJSON"

// vetMethods are those to which go vet allows only the standard library's signature.
const vetMethods = `GobDecode GobEncode MarshalJSON MarshalXML ReadByte ReadRune UnmarshalJSON UnmarshalXML
	UnreadByte UnreadRune WriteByte`

var (
	// packageWords and textNames are reserved whether or not a schema needs them, so that a new field renames nothing.
	packageWords = naming.NewWords("SchemaVersion LinkCaller ErrShortInput ErrVersion ErrCount ErrTag ErrText ErrJSON")
	textNames    = regexp.MustCompile(`^(Must|New)?String[1-9][0-9]*$`)

	messageWords = naming.NewWords(codecMethods)
	errorWords   = naming.NewWords(codecMethods, "Error As")
	unionWords   = naming.NewWords(codecMethods, vetMethods, "Tag Clear String")
	serviceWords = naming.NewWords(vetMethods)
)

// names spells the Go names of a library.
type names struct {
	*plan.Plan
	// aliases holds the name under which each dependency is imported.
	aliases map[*plan.Library]string
}

func newNames(p *plan.Plan) *names {
	n := &names{Plan: p, aliases: map[*plan.Library]string{}}
	taken := map[string]bool{}
	byPath := func(a, b *plan.Library) int { return strings.Compare(a.GoImportPath, b.GoImportPath) }
	for _, library := range slices.SortedFunc(slices.Values(p.Dependencies), byPath) {
		// No keyword, standard package or local has an underscore.
		base := naming.Prefix(library.Namespace().Name)
		if !strings.Contains(strings.Trim(base, "_"), "_") {
			base += "_rho"
		}
		alias := base
		for number := 2; taken[alias]; number++ {
			alias = fmt.Sprintf("%s_%d", base, number)
		}
		taken[alias], n.aliases[library] = true, alias
	}
	return n
}

// global returns a package-level name: a declaration's own, between a prefix and a suffix.
func global(prefix string, of schema.Named, suffix string) string {
	name := of.Declared().Name
	if _, isConstant := of.(*schema.Constant); isConstant && name == strings.ToUpper(name) {
		name = strings.ToLower(name)
	}
	name = prefix + naming.GoExported(name) + suffix
	if packageWords[name] || strings.Contains(name, "String") && textNames.MatchString(name) {
		return name + "_"
	}
	return name
}

func typeName(of schema.Named) string { return global("", of, "") }

func wireSize(of schema.Named) string { return global("", of, "WireSize") }

func eventID(message *schema.Message) string { return global("", message, "EventID") }

func isError(message *schema.Message) bool { return message.RPC != nil && message.RPC.Error == message }

func fieldName(message *schema.Message, field *schema.Field) string {
	if isError(message) {
		return errorWords.Escape(naming.GoExported(field.Name))
	}
	return messageWords.Escape(naming.GoExported(field.Name))
}

func getter(arm *schema.Field) string { return unionWords.Escape(naming.GoExported(arm.Name)) }

func setter(arm *schema.Field) string { return "Set" + naming.GoExported(arm.Name) }

func armConstructor(union *schema.Union, arm *schema.Field) string {
	return global("New", union, naming.GoExported(arm.Name))
}

func noArm(union *schema.Union) string { return global("", union, "TagNone") }

func tagName(union *schema.Union, arm *schema.Field) string {
	name := global("", union, "Tag"+naming.GoExported(arm.Name))
	if name == noArm(union) {
		return name + "_"
	}
	return name
}

func methodName(rpc *schema.RPC) string { return serviceWords.Escape(naming.GoExported(rpc.Name)) }

// private returns the name of an unexported helper for a declaration of any library.
func (n *names) private(verb string, of schema.Named) string {
	if n.Owns(of) {
		return "rho" + verb + typeName(of)
	}
	return "rho" + verb + "_" + n.aliases[n.Owner(of)] + "_" + typeName(of)
}

var scalarTypes = map[schema.Scalar]string{
	schema.Bool: "bool", schema.F32: "float32", schema.F64: "float64",
	schema.U8: "uint8", schema.U16: "uint16", schema.U32: "uint32", schema.U64: "uint64",
	schema.I8: "int8", schema.I16: "int16", schema.I32: "int32", schema.I64: "int64",
}

// shapeName names a type after its shape, as in Vec3List16, so that fields of one shape share a Go type.
func (n *names) shapeName(t schema.Type) string {
	switch t := t.(type) {
	case schema.Scalar:
		return naming.Pascal(scalarTypes[t])
	case schema.Text:
		return fmt.Sprintf("String%d", t.Length)
	case schema.Array:
		return fmt.Sprintf("%sArray%d", n.shapeName(t.Elem), t.Length)
	case schema.List:
		return fmt.Sprintf("%sList%d", n.shapeName(t.Elem), t.Bound)
	}
	named := t.(schema.Named)
	if namespace := named.Declared().File.Namespace; namespace != n.Library.Namespace() {
		return naming.GoExported(naming.Prefix(namespace.Name)) + typeName(named)
	}
	return typeName(named)
}

// goType returns the Go type of a member of one of the library's own types.
func (g *generator) goType(t schema.Type) string {
	switch t := t.(type) {
	case schema.Scalar:
		return scalarTypes[t]
	case schema.Text:
		if g.Library.GoNativeStrings {
			return "string"
		}
		return g.once(g.shapeName(t), func() { g.printText(t) })
	case schema.Array:
		return fmt.Sprintf("[%d]%s", t.Length, g.goType(t.Elem))
	case schema.List:
		return g.once(g.shapeName(t), func() { g.printList(t) })
	}
	return g.qualify(t.(schema.Named), typeName(t.(schema.Named)))
}
