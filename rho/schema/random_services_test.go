package schema_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func TestRandomServicesReachTheModel(t *testing.T) {
	var all []string
	for seed := range uint64(100) {
		random := randschema.NewWith(seed, randschema.Options{Plain: seed%5 == 0, Services: true, FormerNames: true})
		files := fstest.MapFS{}
		for path, text := range random.Sources() {
			files[path] = &fstest.MapFile{Data: []byte(text)}
		}
		s, err := schema.Loader{FS: files}.Load(random.Root().Path)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		want, got := factsMeant(random), factsRead(s)
		slices.Sort(want)
		slices.Sort(got)
		if diff := testtext.Diff(want, got); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
		all = append(all, got...)
	}
	for _, fact := range []string{"declared true", "declared false", "edge true", " upload ", " download ", " was "} {
		if !strings.Contains(strings.Join(all, "\n"), fact) {
			t.Errorf("no schema has %q", fact)
		}
	}
}

func factsMeant(s *randschema.Schema) (facts []string) {
	for _, file := range s.Files {
		for _, service := range file.Services {
			for _, e := range service.Events {
				facts = append(facts, fmt.Sprintln(service.Name, e.Message.FullName(), e.Message.ID, e.Message.Size(), "declared", e.Declared, "edge", service.Edge))
			}
		}
		for _, rpc := range file.RPCs {
			service, transfer := file.ServiceOf(rpc), rpc.Transfer
			if transfer == "" {
				transfer = "no transfer"
			}
			facts = append(facts, fmt.Sprintln(rpc.Name, transfer, "edge", service != nil && service.Edge))
		}
		for _, t := range file.Types {
			for _, member := range t.Members {
				facts = appendWas(facts, member.Name, member.Was)
			}
		}
	}
	return facts
}

func factsRead(s *schema.Schema) (facts []string) {
	for _, n := range s.Namespaces {
		for _, service := range n.Services {
			for _, e := range service.Events() {
				facts = append(facts, fmt.Sprintln(service.Name, e.Message, e.Message.ID, e.Message.WireSize(), "declared", e.Span == e.Message.Span, "edge", service.IsEdge()))
			}
		}
		for _, rpc := range n.RPCs {
			facts = append(facts, fmt.Sprintln(rpc.Name, rpc.Transfer(), "edge", rpc.IsEdge()))
		}
		var members []*schema.Field
		for _, message := range n.Messages {
			members = append(members, message.Fields...)
		}
		for _, union := range n.Unions {
			members = append(members, union.Arms...)
		}
		for _, member := range members {
			facts = appendWas(facts, member.Name, member.Was())
		}
		for _, enum := range n.Enums {
			for _, value := range enum.Values {
				facts = appendWas(facts, value.Name, value.Was())
			}
		}
	}
	return facts
}

func appendWas(facts []string, name string, was []string) []string {
	if len(was) == 0 {
		return facts
	}
	return append(facts, fmt.Sprintln(name, "was", was))
}
