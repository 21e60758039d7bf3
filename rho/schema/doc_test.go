package schema_test

import (
	"embed"
	"reflect"
	"regexp"
	"testing"

	"github.com/rules-rho/rules_rho/rho/schema"
)

//go:embed model.go types.go diagnostics.go
var aliases embed.FS

// go doc shows no fields or methods of an alias, so its comment must.
func TestEveryFieldAndMethodIsDocumented(t *testing.T) {
	values := map[string]any{
		"Schema": schema.Schema{}, "Namespace": schema.Namespace{}, "File": schema.File{}, "Include": schema.Include{},
		"Declarations": schema.Declarations{}, "Declaration": schema.Declaration{}, "Constant": schema.Constant{},
		"RPC": schema.RPC{}, "Service": schema.Service{}, "Scalar": schema.U8, "Text": schema.Text{}, "Array": schema.Array{},
		"List": schema.List{}, "Enum": schema.Enum{}, "EnumValue": schema.EnumValue{}, "Message": schema.Message{},
		"Union": schema.Union{}, "Field": schema.Field{}, "Span": schema.Span{}, "Position": schema.Position{},
		"Diagnostic": schema.Diagnostic{}, "Diagnostics": schema.Diagnostics{}, "Type": nil, "Optional": schema.Optional{}, "Reserved": schema.Reserved{}, "Range": schema.Range{}, "Named": nil,
		"Event": schema.Event{}, "Transfer": schema.Upload,
	}
	comments := map[string]string{}
	for _, name := range []string{"model.go", "types.go", "diagnostics.go"} {
		text, _ := aliases.ReadFile(name)
		for _, match := range regexp.MustCompile(`((?://.*\n)+)type (\w+) =`).FindAllStringSubmatch(string(text), -1) {
			comments[match[2]] = match[1]
		}
	}
	if len(comments) != len(values) {
		t.Errorf("there are %d aliases, and this test knows %d", len(comments), len(values))
	}
	for name, value := range values {
		if value == nil {
			continue
		}
		kind, comment := reflect.TypeOf(value), comments[name]
		var members []string
		for i := 0; kind.Kind() == reflect.Struct && i < kind.NumField(); i++ {
			if field := kind.Field(i); field.IsExported() {
				members = append(members, field.Name+`\s`)
			}
		}
		pointer := reflect.PointerTo(kind)
		for i := range pointer.NumMethod() {
			members = append(members, pointer.Method(i).Name+`\(`)
		}
		if pointer.Implements(reflect.TypeFor[schema.Type]()) {
			comment += comments["Type"]
		}
		if pointer.Implements(reflect.TypeFor[schema.Named]()) {
			comment += regexp.MustCompile(`//\t\w+ .*`).ReplaceAllString(comments["Declaration"], "")
		}
		for _, member := range members {
			if !regexp.MustCompile(`(?m)^//\t` + member).MatchString(comment) {
				t.Errorf("the comment of %s lacks %s", name, member)
			}
		}
	}
}
