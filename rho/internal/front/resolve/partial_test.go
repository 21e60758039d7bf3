package resolve_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

var moreSchemas = flag.String("schemas", "", "a pattern for more files to cut at every token")

const services = `namespace a.v1
message Fault @id(7) { code: u8 @was("number", "kind") }
service Board { event a.v1.Fault }
service Motor : Board {
    event Telemetry @id(9) { rpm: i16 extensions { amps: u8 } }
    rpc Update { request { size: u32 } upload }
    rpc ReadLog { download response { size: u32 } }
}
service Clock @edge { event Tick { at: u8 } rpc GetTime {} }
message Last { fault: Fault }`

// outline gives a line for each declaration and member of a file that ends by an offset. A member's line has its type.
func outline(file *model.File, whole *syntax.File, end int) (lines []string) {
	complete := map[string]bool{}
	for _, decl := range whole.Decls {
		complete[decl.Base().Name.Text] = decl.Base().Span.End <= end
	}
	for _, constant := range file.Constants {
		if complete[constant.Name] {
			lines = append(lines, fmt.Sprint(constant.Name, constant.Value))
		}
	}
	for _, enum := range file.Enums {
		for _, value := range enum.Values {
			if complete[enum.Name] {
				lines = append(lines, fmt.Sprint(enum.Name, value.Name, value.Number))
			}
		}
	}
	members := func(owner model.Composite) {
		name := owner.Declared().Name
		if owner.Declared().Span.End < end && (complete[name] || len(model.Members(owner)) > 0 && model.Members(owner)[0].Span.End < end) {
			lines = append(lines, name)
		}
		for _, member := range model.Members(owner) {
			// What is declared further on cannot be known.
			held, declared := model.Element(member.Type).(model.Named)
			if complete[name] && (!declared || held.Declared().File != file || complete[held.Declared().Name]) {
				lines = append(lines, fmt.Sprint(name, ".", member.Name, " ", member.Type))
			}
		}
	}
	for _, message := range file.Messages {
		if message.RPC == nil || complete[message.RPC.Name] || message.RPC.Service != nil && complete[message.RPC.Service.Name] {
			complete[message.Name] = complete[message.Name] || message.RPC != nil
			members(message)
		}
	}
	for _, union := range file.Unions {
		members(union)
	}
	for _, service := range file.Services {
		for _, event := range service.Events() {
			if event.Service == service && complete[service.Name] && event.Message.Span.End < end {
				lines = append(lines, fmt.Sprint(service.Name, " ", service.IsEdge(), " ", event.Message))
			}
		}
	}
	for _, rpc := range file.RPCs {
		if complete[rpc.Name] || rpc.Service != nil && complete[rpc.Service.Name] {
			lines = append(lines, fmt.Sprint(rpc.Name, " ", rpc.Transfer(), " ", rpc.IsEdge()))
		}
	}
	return lines
}

func TestASchemaCutAtAnyTokenKeepsWhatCameBefore(t *testing.T) {
	paths := []string{"../../../../examples/motor/motorv1/motor.rho", "../../../../tests/codec/every.rho", "../../../../tests/bench/schemas/bench.rho"}
	if *moreSchemas != "" {
		if paths, _ = filepath.Glob(*moreSchemas); len(paths) == 0 {
			t.Fatalf("nothing matches %s", *moreSchemas)
		}
	}
	texts := map[string][]byte{"services.rho": []byte(services)}
	for _, path := range paths {
		var err error
		if texts[path], err = os.ReadFile(path); err != nil {
			t.Fatal(err)
		}
	}
	for path, data := range texts {
		compile := func(text string) *model.File {
			files := resolve.Compile(resolve.Input{Paths: []string{path}, Unsaved: map[string][]byte{path: []byte(text)}}).Schema.Files
			return files[slices.IndexFunc(files, func(file *model.File) bool { return file.Path == path })]
		}
		tree, _ := syntax.Parse(path, data)
		whole, most := compile(tree.Source.Text), 0
		for token := range tree.Tokens(0) {
			want, got := outline(whole, tree, token.End), outline(compile(tree.Source.Text[:token.End]), tree, token.End)
			for _, line := range want {
				if !slices.Contains(got, line) {
					t.Fatalf("cut after %q at %s, the model lacks %s", token.Text(), token.Position(), line)
				}
			}
			most = len(want)
		}
		if most < len(whole.Messages) || most == 0 && len(whole.Enums)+len(whole.Constants) > 0 {
			t.Errorf("%s: only %d things were compared", path, most)
		}
	}
}

func TestAModelOutlastsEveryKindOfMistake(t *testing.T) {
	tooMany := "message Bad {"
	for i := range 60 {
		tooMany += fmt.Sprintf(" f%d: Unknown%[1]d", i)
	}
	for name, files := range map[string]map[string]string{
		"an unknown type":       {"a.rho": "message Bad { a: Nope }"},
		"a loop":                {"a.rho": "message Bad { a: Bad }"},
		"a missing include":     {"a.rho": `include "nope.rho"`},
		"over the limit":        {"a.rho": tooMany + " }"},
		"no namespace, of two":  {"a.rho": `include "b.rho" include "c.rho"`, "b.rho": "namespace b", "c.rho": "namespace c"},
		"half-written events":   {"a.rho": "service Bad {\n event\n event Nope\n event E { a:\n rpc R { upload {" + "} } }"},
		"a name declared twice": {"a.rho": "message Bad {} message Bad {}"},
	} {
		files["a.rho"] += "\nmessage Good { a: u16 }"
		result := compile(files, "a.rho")
		good, err := result.Schema.Message("Good")
		if len(result.Findings) == 0 || err != nil || good.WireSize() != 3 {
			t.Errorf("after %s there are %d diagnostics, and Good is %v: %v", name, len(result.Findings), good, err)
		}
	}
}

func TestAHalfWrittenEventLeavesTheNextMemberWhole(t *testing.T) {
	for _, half := range []string{"event", "event // Which?", "event E @", "event E:"} {
		for _, next := range []string{"event Fault", "event Tick {}", "rpc Stop {}", "attribute fault: u8", "readonly attribute fault: u8"} {
			text := fmt.Sprintf("namespace a\nmessage Fault @id(1) {}\nservice S {\n    %s\n    %s\n}", half, next)
			result := compile(map[string]string{"a.rho": text}, "a.rho")
			service := result.Schema.Namespaces[0].Services[0]
			elsewhere := slices.ContainsFunc(result.Findings, func(f diag.Finding) bool { return f.Span.Position().Line != 4 })
			if len(result.Findings) == 0 || elsewhere || len(service.RPCs)+len(service.Events()) == 0 {
				t.Errorf("%s\nhas %d rpcs and %d events, and gives %v", text, len(service.RPCs), len(service.Events()), result.Findings)
			}
		}
	}
}
