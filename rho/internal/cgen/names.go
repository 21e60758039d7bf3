package cgen

import (
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/naming"
	"github.com/rules-rho/rules_rho/rho/internal/plan"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// names spells the C names of a library, and of those that it depends on.
type names struct {
	*plan.Plan
	fileHashes map[*schema.File]string
}

func newNames(p *plan.Plan) *names { return &names{Plan: p, fileHashes: map[*schema.File]string{}} }

// global returns a file-scope name that comes from a declaration.
func (n *names) global(from schema.Named, name string) string {
	return escapeGlobal(n.Owner(from).CPrefix + name)
}

func (n *names) typeName(t schema.Named) string { return n.global(t, t.Declared().Name) }

// function returns a name such as Sample_serialize, which is a macro for its symbol.
func (n *names) function(of schema.Named, verb string) string {
	return n.global(of, of.Declared().Name+"_"+verb)
}

// macro returns a name such as SAMPLE_WIRE_SIZE.
func (n *names) macro(of schema.Named, suffix string) string {
	return n.global(of, naming.UpperSnake(of.Declared().Name)+suffix)
}

func (n *names) wireSize(message *schema.Message) string { return n.macro(message, "_WIRE_SIZE") }

func (n *names) eventID(message *schema.Message) string { return n.macro(message, "_EVENT_ID") }

// namespaceMacro returns a name such as TELEMETRY_V1_SCHEMA_VERSION.
func namespaceMacro(namespace *schema.Namespace, suffix string) string {
	return strings.ToUpper(naming.Prefix(namespace.Name)) + suffix
}

// symbol returns what the linker sees for a source-level name, which is unique in a whole binary.
func (n *names) symbol(of schema.Named, name string) string {
	file := of.Declared().File
	prefix := naming.Prefix(file.Namespace.Name)
	if file.Namespace.Name == "" {
		prefix += "_" + n.fileHash(file)
	}
	if n.Owner(of).CAligned {
		prefix += "_aligned"
	}
	return escapeGlobal(prefix + "_" + name)
}

// fileHash stands in for a namespace in a file that has none.
func (n *names) fileHash(file *schema.File) string {
	if n.fileHashes[file] == "" {
		var shape []byte
		for _, t := range plan.Types(file.Declarations) {
			shape = fmt.Appendln(shape, t, t.WireSize())
			for _, member := range plan.Members(t) {
				shape = fmt.Appendln(shape, member.Name, member.Type, member.Tag)
			}
			if enum, ok := t.(*schema.Enum); ok {
				for _, value := range enum.Values {
					shape = fmt.Appendln(shape, value.Name, value.Number)
				}
			}
		}
		n.fileHashes[file] = strings.ToLower(fingerprint(shape)[8:])
	}
	return n.fileHashes[file]
}

func memberName(member *schema.Field) string { return escapeMember(member.Name) }

var scalarTypes = map[schema.Scalar]string{
	schema.Bool: "bool", schema.F32: "float", schema.F64: "double",
	schema.U8: "uint8_t", schema.U16: "uint16_t", schema.U32: "uint32_t", schema.U64: "uint64_t",
	schema.I8: "int8_t", schema.I16: "int16_t", schema.I32: "int32_t", schema.I64: "int64_t",
}
