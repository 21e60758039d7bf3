package golang

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

const codecMethods = "AppendBinary MarshalBinary UnmarshalBinary MarshalJSON UnmarshalJSON"

const errorCauses = "ErrShortInput ErrVersion ErrCount ErrTag ErrText ErrJSON"

// vetMethods are those to which go vet allows only the standard library's signature.
const vetMethods = `GobDecode GobEncode MarshalJSON MarshalXML ReadByte ReadRune UnmarshalJSON UnmarshalXML
	UnreadByte UnreadRune WriteByte`

var (
	// packageWords and textNames are reserved whether or not a schema needs them, so that a new field renames nothing.
	packageWords = naming.NewWords("SchemaVersion LinkCaller", errorCauses)
	textNames    = startup.Regexp(`^(Must|New)?String[1-9][0-9]*$`)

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
	// yielded is nil until a name that yields is first needed.
	yielded *yieldedNames
}

func newNames(p *plan.Plan) *names { return &names{Plan: p, aliases: map[*plan.Library]string{}} }

func (n *names) chooseAliases() {
	taken := map[string]bool{}
	byPath := func(a, b *plan.Library) int { return strings.Compare(a.Reference, b.Reference) }
	for _, library := range slices.SortedFunc(slices.Values(n.Dependencies()), byPath) {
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
}

// global returns a package-level name: a declaration's own, between a prefix and a suffix.
func global(prefix string, of model.Named, suffix string) string {
	name := of.Declared().Name
	if _, isConstant := of.(*model.Constant); isConstant && name == strings.ToUpper(name) {
		name = strings.ToLower(name)
	}
	name = prefix + naming.GoExported(name) + suffix
	if packageWords[name] || strings.Contains(name, "String") && textNames().MatchString(name) {
		return name + "_"
	}
	return name
}

func typeName(of model.Named) string { return global("", of, "") }

func wireSize(of model.Named) string { return global("", of, "WireSize") }

func eventID(message *model.Message) string { return global("", message, "EventID") }

func isError(message *model.Message) bool { return message.RPC != nil && message.RPC.Error == message }

func fieldName(message *model.Message, field *model.Field) string {
	if isError(message) {
		return errorWords.Escape(naming.GoExported(field.Name))
	}
	return messageWords.Escape(naming.GoExported(field.Name))
}

func getter(arm *model.Field) string { return unionWords.Escape(naming.GoExported(arm.Name)) }

func setter(arm *model.Field) string { return "Set" + naming.GoExported(arm.Name) }

func armConstructor(union *model.Union, arm *model.Field) string {
	return global("New", union, naming.GoExported(arm.Name))
}

func noArm(union *model.Union) string { return global("", union, "TagNone") }

func tagName(union *model.Union, arm *model.Field) string {
	name := global("", union, "Tag"+naming.GoExported(arm.Name))
	if name == noArm(union) {
		return name + "_"
	}
	return name
}

func methodName(rpc *model.RPC) string { return serviceWords.Escape(naming.GoExported(rpc.Name)) }

func eventMethod(event *model.Event) string {
	return serviceWords.Escape(naming.GoExported(event.Name))
}

// private returns the name of an unexported helper for a declaration of any library.
func (n *names) private(verb string, of model.Named) string {
	if n.Owns(of) {
		return "rho" + verb + typeName(of)
	}
	return "rho" + verb + "_" + n.aliases[n.Owner(of)] + "_" + typeName(of)
}

var scalarTypes = map[model.Scalar]string{
	model.Bool: "bool", model.F32: "float32", model.F64: "float64",
	model.U8: "uint8", model.U16: "uint16", model.U32: "uint32", model.U64: "uint64",
	model.I8: "int8", model.I16: "int16", model.I32: "int32", model.I64: "int64",
}

// shapeName names a type after its shape, as in Vec3List16, so that fields of one shape share a Go type.
func (n *names) shapeName(t model.Type) string {
	switch t := t.(type) {
	case model.Scalar:
		return naming.Pascal(scalarTypes[t])
	case model.Text:
		return "String" + strconv.Itoa(t.Length)
	case model.Array:
		return fmt.Sprintf("%sArray%d", n.shapeName(t.Elem), t.Length)
	case model.List:
		return fmt.Sprintf("%sList%d", n.shapeName(t.Elem), t.Bound)
	case model.Named:
		if namespace := t.Declared().File.Namespace; namespace != n.Library.Namespace() {
			return naming.GoExported(naming.Prefix(namespace.Name)) + typeName(t)
		}
		return typeName(t)
	default:
		panic(model.Unknown(t))
	}
}

// goType returns the Go type of a member of one of the library's own types.
func (g *generator) goType(t model.Type) string {
	switch t := t.(type) {
	case model.Scalar:
		return scalarTypes[t]
	case model.Text:
		if settingsOf(g.Library).nativeStrings {
			return "string"
		}
		return g.once(g.shapeName(t), func() { g.printText(t) })
	case model.Array:
		return fmt.Sprintf("[%d]%s", t.Length, g.goType(t.Elem))
	case model.List:
		return g.once(g.shapeName(t), func() { g.printList(t) })
	case model.Optional:
		return g.once(g.yielding().options[t].name, func() { g.printOption(t) })
	case model.Named:
		return g.qualify(t, typeName(t))
	default:
		panic(model.Unknown(t))
	}
}
