package rho

import (
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

func moduleName(namespace *model.Namespace) string {
	if namespace.Name == "" {
		return naming.Prefix("")
	}
	parts := strings.Split(namespace.Name, ".")
	for i, part := range parts {
		parts[i] = keywords.Escape(part)
	}
	return strings.Join(parts, ".")
}

func versionName(namespace *model.Namespace) string {
	return strings.ToUpper(naming.Prefix(namespace.Name)) + "_SCHEMA_VERSION"
}

// qualifier returns what goes before a declaration's names: nothing, or its prefix and "_".
func (m *module) qualifier(declaration model.Named) string {
	if !m.qualified[declaration] {
		return ""
	}
	return naming.Prefix(declaration.Declared().File.Namespace.Name) + "_"
}

// constant spells one of a declaration's constants.
func (m *module) constant(declaration model.Named, name string) string {
	return m.reserved.Escape(strings.ToUpper(m.qualifier(declaration)) + name)
}

func (m *module) suffixed(declaration model.Named, suffix string) string {
	return m.constant(declaration, naming.UpperSnake(declaration.Declared().Name)+"_"+suffix)
}

func (m *module) sizeName(message *model.Message) string { return m.suffixed(message, "WIRE_SIZE") }
func (m *module) idName(message *model.Message) string   { return m.suffixed(message, "EVENT_ID") }

func (m *module) tagName(union *model.Union, arm *model.Field) string {
	return m.suffixed(union, "TAG_"+naming.UpperSnake(arm.Name))
}

func (m *module) valueNames(enum *model.Enum, value *model.EnumValue) []string {
	names := naming.EnumConstants(enum.Name, value.Name)
	for i, name := range names {
		names[i] = m.constant(enum, name)
	}
	return names
}

// typeName spells a type that stands alone, so an array is its wrapper.
func (m *module) typeName(t model.Type) string { return m.escaped(m.unescapedTypeName(t)) }

func (m *module) unescapedTypeName(t model.Type) string {
	switch t := plain(t).(type) {
	case model.Text:
		return "string"
	case model.Array:
		return fmt.Sprintf("Array%d_%s", t.Length, m.elementName(t.Elem))
	case model.List:
		return fmt.Sprintf("List%d_%s", t.Bound, m.elementName(t.Elem))
	case model.Optional:
		return m.optionName(t)
	case model.Named:
		return m.reserved.Escape(naming.Pascal(m.qualifier(t)) + t.Declared().Name)
	default:
		return t.String()
	}
}

func (m *module) elementName(elem model.Type) string {
	if text, isText := elem.(model.Text); isText {
		return fmt.Sprintf("string%d", text.Length)
	}
	return m.unescapedTypeName(elem)
}

// function spells one of a struct's functions.
func (m *module) function(t model.Type, verb string) string {
	if named, ok := t.(model.Named); ok {
		return m.escaped(m.reserved.Escape(m.qualifier(named) + naming.Snake(named.Declared().Name) + "_" + verb))
	}
	// The element keeps its case, or a message Bool would meet bool.
	name := m.unescapedTypeName(t)
	return m.escaped(strings.ToLower(name[:1]) + name[1:] + "_" + verb)
}

func (m *module) makerName(union *model.Union, arm *model.Field) string {
	return m.function(union, "from_"+naming.Snake(arm.Name))
}

func (m *module) getterName(union *model.Union, arm *model.Field) string {
	return m.function(union, "as_"+naming.Snake(arm.Name))
}
