package compat_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func TestEvents(t *testing.T) {
	const (
		declared = "namespace a.v1 service S { event E { x: u8 } }"
		numbered = "namespace a.v1 message E @id(7) { x: u8 } "
		listed   = "namespace a.v1 enum MessageId { E = 7 } "
		named    = numbered + "service S { event E } "
	)
	pinned := fmt.Sprintf("@id(%d) {", derivedID("a.E"))
	edit := func(from, to string) string { return strings.Replace(declared, from, to, 1) }
	verdicts{
		"added":                         {"namespace a.v1 service S {}", declared, passes},
		"a numbered message named":      {numbered + "service S {}", named, passes},
		"named by the edge":             {numbered, numbered + "service S @edge { event E }", passes},
		"a numbered message moved in":   {numbered, edit("E {", "E @id(7) {"), passes},
		"a listed message moved in":     {listed + "message E { x: u8 }", listed + "service S { event E { x: u8 } }", passes},
		"moved in without its id":       {numbered, declared, "the id of a.v1.E changed from 7"},
		"its message moved out":         {declared, "namespace a.v1 message E " + pinned + " x: u8 } service S { event E }", passes},
		"in a second service":           {named, named + "service T { event E }", passes},
		"moved to a parent":             {named, numbered + "service P { event E } service S : P {}", passes},
		"an extension":                  {declared, edit("x: u8", "x: u8 extensions { y: u8 }"), passes},
		"a field":                       {declared, edit("x: u8 } }", "x: u8 y: T = 0x10 } } type T = u8"), "`extensions { y: T = 0x10 }`"},
		"removed":                       {declared, "namespace a.v1 service S {}", "event a.v1.E, with the id"},
		"removed, and its message kept": {named, numbered + "service S {}", "event a.v1.E was removed from its service"},
		"removed with its service":      {named, numbered, "event a.v1.E was removed from its service"},
		"renamed":                       {declared, edit("E {", "F {"), "renamed so that its id changed"},
		"renamed with its id":           {declared, edit("E {", "F "+pinned), breaksSource},
		"moved to another service":      {named, numbered + "service S {} service T { event E }", breaksSource},
		"left in one of two services":   {named + "service T { event E }", named + "service T {}", breaksSource},
		"no longer inherited":           {named + "service T : S {}", named + "service T {}", breaksSource},
		"moved to the edge":             {named, numbered + "service S {} service T @edge { event E }", "event a.v1.E moved from the node to the edge"},
		"on the id of an rpc":           {"namespace a.v1 rpc E {}", declared, "a.v1.E takes the id"},
	}.run(t)
}

func TestTransfersAndSides(t *testing.T) {
	cases := verdicts{
		"a new rpc with a transfer": {"rpc A {}", "rpc A {} rpc B { upload }", passes},
		"a new service of the edge": {"rpc A {}", "rpc A {} service S @edge { rpc B {} }", passes},
		"the word moved":            {"rpc A { upload request {} }", "rpc A { request {} upload }", passes},
		"@edge gained":              {"service S { rpc A {} }", "service S @edge { rpc A {} }", "service S gained @edge"},
		"@edge lost":                {"service S @edge { rpc A {} }", "service S { rpc A {} }", "service S lost its @edge"},
		"under a new name":          {"service S { rpc A {} }", "service T @edge { rpc A {} }", "rpc A moved from the node to the edge"},
		"a loose rpc to the edge":   {"rpc A {}", "service S @edge { rpc A {} }", "rpc A moved from the node to the edge"},
		"an rpc let loose":          {"service S @edge { rpc A {} }", "service S @edge {} rpc A {}", "rpc A moved from the edge to the node"},
		"between two of the edge":   {"service S @edge { rpc A {} }", "service S @edge {} service T @edge { rpc A {} }", breaksSource},
	}
	words := map[string]string{"none": "", "upload": "upload", "download": "download"}
	for from, before := range words {
		for to, after := range words {
			want := "the transfer of rpc A changed from " + from + " to " + to
			if from == to {
				want = passes
			}
			cases[from+" to "+to] = struct{ before, after, want string }{"rpc A { " + before + " }", "rpc A { " + after + " }", want}
		}
	}
	cases.run(t)
}

func TestAChangeToAServiceIsReportedOnce(t *testing.T) {
	const before = "service S { rpc A {} attribute b: u8 event E {} }"
	for _, edit := range [][]string{
		{"S {", "S @edge {"}, {"event E {} }", "} message E {}"}, {"event E {}", ""}, {"event E {}", "} service T @edge { event E {}"},
	} {
		if breaks := check(t, before, strings.Replace(before, edit[0], edit[1], 1), false); len(breaks) != 1 {
			t.Errorf("%q gave %v", edit, breaks)
		}
	}
}

func TestFormerNamesPairMembers(t *testing.T) {
	const fields = "message M { a: u8 b: u8 }"
	verdicts{
		"added":             {fields, `message M { a: u8 @was("z") b: u8 }`, passes},
		"dropped":           {`message M { a: u8 @was("z") b: u8 }`, fields, passes},
		"renamed in place":  {fields, `message M { x: u8 @was("a") y: u8 @was("z", "b") }`, breaksSource},
		"moved, and untold": {fields, `message M { y: u8 x: u8 }`, breaksSource},
		"moved":             {fields, `message M { y: u8 @was("b") x: u8 @was("z", "a") }`, `field "a" of M moved from offset 1 to offset 2`},
		"moved, as spelt":   {"message M { maxRpm: u8 b: u8 }", `message M { y: u8 @was("b") x: u8 @was("max_rpm") }`, `field "maxRpm" of M moved`},
		"renamed back":      {`message M { y: u8 @was("b") x: u8 @was("a") }`, fields, `field "y" of M moved`},
		"renamed once more": {`message M { a: u8 @was("z") b: u8 }`, `message M { y: u8 @was("b") x: u8 @was("z") }`, `field "a" of M moved`},
		"arms":              {"union U { a: u8 = 1 b: u8 = 2 }", `union U { x: u8 = 2 @was("a") y: u8 = 1 }`, `arm "a" of U moved from tag 1 to tag 2`},
		"values":            {"enum E { A = 1 }", `enum E { X = 2 @was("A") Y = 1 }`, `value "A" of E, now "X", changed from 1 to 2`},
		"flags":             {"flags F: u8 { A = 1 }", `flags F: u8 { X = 2 @was("A") Y = 1 }`, "changed from 1 to 2"},
		"a type through its field": {
			"message P { v: u8 } message M { a: P }", `message Q { w: u8 @was("v") } message M { x: Q @was("a") }`, breaksSource},
	}.run(t)
}

func TestAFormerNameShowsThatAnIDKeepsItsMeaning(t *testing.T) {
	for annotation, want := range map[string]int{"": 1, `@was("a")`: 0} {
		var warnings diag.List
		options := compat.Options{WireOnly: true, Warn: func(list diag.List) { warnings = list }}
		err := compat.Check("old.json", descriptor.Of(load(t, "message A @id(1) { a: u8 }")), load(t, "message B @id(1) { b: u8 "+annotation+" }"), options)
		if err != nil || len(warnings) != want {
			t.Errorf("with %q, got %v and the warnings %v", annotation, err, warnings)
		}
	}
}

func TestRandomEditsOfServices(t *testing.T) {
	compile := func(s *randschema.Schema) *schema.Schema {
		files := fstest.MapFS{}
		for path, source := range s.Sources() {
			files[path] = &fstest.MapFile{Data: []byte(source)}
		}
		loaded, err := schema.Loader{FS: files}.Load(s.Root().Path)
		if err != nil {
			t.Fatal(err)
		}
		return loaded
	}
	for seed := range uint64(20) {
		// Each edit gets the root file, whose first service is the node's, with an upload, and whose second has none.
		for name, c := range map[string]struct {
			edit   func(root *randschema.File)
			breaks string
		}{
			"events declared apart": {func(root *randschema.File) {
				for i, e := range root.Services[0].Events {
					root.Services[0].Events[i].Declared, e.Message.OwnID = false, true
				}
			}, ""},
			"an event dropped": {func(root *randschema.File) {
				service := root.Services[seed%2]
				service.Events[0].Message.OwnID, service.Events = true, service.Events[1:]
			}, "was removed from its service"},
			"@edge dropped": {func(root *randschema.File) { root.Services[1].Edge = false }, "lost its @edge"},
			"an upload turned": {func(root *randschema.File) {
				root.RPCs[slices.IndexFunc(root.RPCs, func(r *randschema.RPC) bool { return r.Transfer == "upload" })].Transfer = "download"
			}, "from upload to download"},
		} {
			random := randschema.NewWith(seed, randschema.Options{Services: true, FormerNames: true})
			// The writer's own constants and aliases vary with the text, so only the wire is compared.
			old := descriptor.Of(compile(random))
			c.edit(random.Root())
			var breaks diag.List
			errors.As(compat.Check("old.json", old, compile(random), compat.Options{WireOnly: true}), &breaks)
			if c.breaks == "" && len(breaks) > 0 || c.breaks != "" && (len(breaks) != 1 || !strings.Contains(breaks[0].Message, c.breaks)) {
				t.Errorf("seed %d, %s: got %v, want %q", seed, name, breaks, c.breaks)
			}
		}
	}
}
