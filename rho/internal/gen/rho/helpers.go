package rho

import (
	_ "embed"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// The fixed code is written for a schema with no namespace, whose prefix is "protocol".
var (
	//go:embed helpers/bytes.rho
	bytesCode string
	//go:embed helpers/scalars.rho
	scalarsCode string
	//go:embed helpers/i8.rho
	i8Code string
	//go:embed helpers/i16.rho
	i16Code string
	//go:embed helpers/framing.rho
	framingCode string
)

var declaredName = startup.Regexp(`(?m)^(?:fn|struct) (\w+)`)

func builderName(prefix string) string { return naming.GoExported(prefix) + "Builder" }

func withPrefix(prefix string, code ...string) string {
	return strings.NewReplacer("protocol_", prefix+"_", builderName("protocol"), builderName(prefix)).Replace(strings.Join(code, "\n"))
}

// helperNames lists all that the fixed code can declare.
func helperNames(prefix string) []string {
	var names []string
	for _, match := range declaredName().FindAllStringSubmatch(withPrefix(prefix, bytesCode, scalarsCode, i8Code, i16Code, framingCode), -1) {
		names = append(names, match[1])
	}
	return names
}

// helperCode leaves i8 and i16 out unless the schema has them, as older Rho compilers do not.
func (m *module) helperCode() string {
	used := map[model.Type]bool{}
	for _, t := range plan.Types(m.Declarations) {
		for _, member := range model.Members(t) {
			used[plain(model.Element(member.Type))] = true
		}
	}
	for _, constant := range m.Constants {
		used[constant.Type] = true
	}
	code := []string{bytesCode, scalarsCode}
	if used[model.I8] {
		code = append(code, i8Code)
	}
	if used[model.I16] {
		code = append(code, i16Code)
	}
	return withPrefix(m.prefix, append(code, framingCode)...)
}
