package c

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// names spells the C names of a library, and of those that it depends on.
type names struct {
	*plan.Plan
	// reached is the plan's Reached, which only one goroutine at a time may call.
	reached    []*model.File
	fileHashes map[*model.File]string
	// rivals and fileRivals hold the names that a gained one could have to yield to.
	rivals     map[*plan.Library]naming.Words
	fileRivals map[*model.File][]string
}

func newNames(p *plan.Plan, reached []*model.File) *names {
	return &names{
		Plan: p, reached: reached, fileHashes: map[*model.File]string{},
		rivals: map[*plan.Library]naming.Words{}, fileRivals: map[*model.File][]string{},
	}
}

// stem returns the name from which a declaration's C names are made.
func stem(of model.Named) string { return cmp.Or(of.Declared().CName(), of.Declared().Name) }

// global returns a file-scope name that comes from a declaration.
func (n *names) global(from model.Named, name string) string {
	return escapeGlobal(settingsOf(n.Owner(from)).prefix + name)
}

func (n *names) typeName(t model.Named) string { return n.global(t, stem(t)) }

// function returns a name such as Sample_serialize, which is a macro for its symbol.
func (n *names) function(of model.Named, verb string) string {
	return n.global(of, stem(of)+"_"+verb)
}

// macro returns a name such as SAMPLE_WIRE_SIZE.
func (n *names) macro(of model.Named, suffix string) string {
	return n.global(of, naming.UpperSnake(stem(of))+suffix)
}

func (n *names) constantName(constant *model.Constant) string {
	if constant.CName() != "" {
		return escapeMacro(constant.CName())
	}
	return n.macro(constant, "")
}

func (n *names) wireSize(message *model.Message) string { return n.macro(message, "_WIRE_SIZE") }

func (n *names) eventID(message *model.Message) string { return n.macro(message, "_EVENT_ID") }

// namespaceMacro returns a name such as TELEMETRY_V1_SCHEMA_VERSION.
func namespaceMacro(namespace *model.Namespace, suffix string) string {
	return strings.ToUpper(naming.Prefix(namespace.Name)) + suffix
}

// symbol returns what the linker sees for a source-level name, which is unique in a whole binary.
func (n *names) symbol(of model.Named, name string) string {
	file := of.Declared().File
	prefix := naming.Prefix(file.Namespace.Name)
	if file.Namespace.Name == "" {
		prefix += "_" + n.fileHash(file)
	}
	if settingsOf(n.Owner(of)).aligned {
		prefix += "_aligned"
	}
	return escapeGlobal(prefix + "_" + name)
}

// fileHash stands in for a namespace in a file that has none.
func (n *names) fileHash(file *model.File) string {
	if n.fileHashes[file] == "" {
		var shape []byte
		for _, t := range plan.Types(file.Declarations) {
			shape = fmt.Appendln(shape, t, t.WireSize())
			for _, member := range model.Members(t) {
				shape = fmt.Appendln(shape, member.Name, member.Type, member.Tag)
			}
			if enum, ok := t.(*model.Enum); ok {
				for _, value := range enum.Values {
					shape = fmt.Appendln(shape, value.Name, value.Number)
				}
			}
		}
		n.fileHashes[file] = strings.ToLower(fingerprint(shape)[8:])
	}
	return n.fileHashes[file]
}

func memberName(member *model.Field) string { return escapeMember(cmp.Or(member.CName(), member.Name)) }

var scalarTypes = map[model.Scalar]string{
	model.Bool: "bool", model.F32: "float", model.F64: "double",
	model.U8: "uint8_t", model.U16: "uint16_t", model.U32: "uint32_t", model.U64: "uint64_t",
	model.I8: "int8_t", model.I16: "int16_t", model.I32: "int32_t", model.I64: "int64_t",
}
