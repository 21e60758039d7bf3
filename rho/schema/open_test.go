package schema_test

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/rho/schema"
)

func TestOpenByName(t *testing.T) {
	files := fstest.MapFS{}
	for path, text := range map[string]string{
		"here.rho":            "module near\nnamespace near.v1",
		"near/protocol.go":    "package near",
		"broken.rho":          "namespace broken.v1 message {",
		"below/deep.rho":      "namespace deep.v1",
		"below/stale.rho":     "namespace far.v1",
		"first/near.rho":      "namespace near.v1",
		"first/a.rho":         "\uFEFFmodule a\r\nnamespace far.v1\r\ninclude \"shared.rho\"",
		"first/more/b.rho":    "module b\nnamespace far.v1",
		"first/protocol.rho":  "module far.v1\nfn main() void {}",
		"second/shared.rho":   "namespace shared.v1",
		"second/replaced.rho": "namespace far.v1",
	} {
		files[path] = &fstest.MapFile{Data: []byte(text)}
	}
	loader := schema.Loader{FS: files, SearchPath: []string{"missing", "first", "second"}}
	for wanted, want := range map[string]string{
		"near.v1":          "here.rho",
		"near":             "here.rho",
		"far.v1":           "first/a.rho first/more/b.rho second/shared.rho",
		"b":                "first/more/b.rho",
		"deep.v1":          "below/deep.rho",
		"below":            "below/deep.rho below/stale.rho",
		"near here.rho b":  "first/more/b.rho here.rho",
		"deep.v2":          `no schema has the namespace or module "deep.v2" in the current folder or in missing, first, second; did you mean "deep.v1"?`,
		"absent.rho":       "absent.rho: file does not exist",
		"broken.v1":        `broken.rho:1:29: expected a name after "message", found "{"`,
		"first/more/b.rho": "first/more/b.rho",
	} {
		var got []string
		if s, err := loader.Open(strings.Fields(wanted)...); err != nil {
			got = strings.Split(err.Error(), "\n")[:1]
		} else {
			for _, file := range s.Files {
				got = append(got, file.Path)
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", wanted, got, want)
		}
	}
}

func ExampleLoader_Open() {
	files := fstest.MapFS{"schemas/motor.rho": {Data: []byte(`
		namespace motor.v1
		message Telemetry {
			at_ms: u32 // Since boot.
			rpm: f32   // At the shaft.
		}`)}}
	s, err := schema.Loader{FS: files, SearchPath: []string{"schemas"}}.Open("motor.v1")
	if err != nil {
		log.Fatal(err)
	}
	telemetry, err := s.Message("motor.v1.Telemetry")
	if err != nil {
		log.Fatal(err)
	}
	for _, field := range telemetry.Fields {
		fmt.Println(field.Offset, field.Name, field.Type, field.Doc)
	}
	// Output:
	// 1 at_ms u32 Since boot.
	// 5 rpm f32 At the shaft.
}
