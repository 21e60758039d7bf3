package outline_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/internal/front/resolve"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
)

func load(t testing.TB, files map[string]string) *model.Schema {
	t.Helper()
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, files)
	s, err := resolve.Load(resolve.Input{Paths: []string{dir}})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func describe(t testing.TB, text string, form outline.Form) []byte {
	return outline.DescribeSchema(load(t, map[string]string{"a.rho": text}), form)
}

func parse(t testing.TB, parts ...[]byte) *shape.Schema {
	t.Helper()
	s, err := shape.Parse(slices.Concat(parts...))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestKnownBytes(t *testing.T) {
	const text = "namespace a.v2\nmessage M @id(7) { x: u8 = 5 }"
	for form, want := range map[outline.Form]string{
		outline.Program: "01 15  00 04612e7632 02  03 014d 0a 0700 00 01  0178 03 01 0105",
		outline.Table:   "03 15  00 5a710e 02  03 9a0000 0a 0700 00 01  f00000 03 01 0105",
	} {
		if got := hex.EncodeToString(describe(t, text, form)); got != strings.ReplaceAll(want, " ", "") {
			t.Errorf("form %d is %s, want %s", form, got, want)
		}
	}
	if got := describe(t, "message Loose { x: u8 }\nservice Idle {}", outline.Full); got != nil {
		t.Errorf("a schema in which nothing travels has the description %x", got)
	}
}

const everything = `namespace rover.v1

type Item1 = string[4]

enum MessageId {
    PING = 0x0009
}

message Ping {}

flags Faults: u16 {
    DRY = 0x1
    HOT = 0x2 @was("WARM")
}

union Goal {
    rpm: f32 = 1 @unit("1/min")
    reserved 8
}

service Base {
    attribute rate_hz: u16 @range(1, 500)
    readonly attribute serial: string[8]
}

service Rover : Base {
    rpc Update @id(0x0200) {
        request {
            names: Item1[<=2]
            reserved 2
            faults: Faults = DRY|HOT
            extensions {
                goal: Goal
                trim: i8?
            }
        }
        upload
        error {}
    }
    event Tick {
        gain: f32 = -0.1
    }
    event Ping
}

service Clock @edge {
    rpc Sync {}
}
`

func TestSourceReadsAsItWasWritten(t *testing.T) {
	for _, form := range []outline.Form{outline.Full, outline.Program} {
		files, err := outline.Source(parse(t, describe(t, everything, form)))
		if diff := testtext.Diff([]outline.File{{Path: "rover.v1.rho", Text: everything}}, files); err != nil || diff != "" {
			t.Errorf("form %d: %v\n%s", form, err, diff)
		}
	}
	if _, err := outline.Source(parse(t, describe(t, everything, outline.Table))); !errors.Is(err, outline.ErrNoNames) {
		t.Errorf("a table gave %v", err)
	}
}

// entries returns what a descriptor says of each type, rpc and service, less what a description leaves out.
func entries(s *model.Schema) map[string]any {
	all := map[string]any{}
	plain := func(fields []descriptor.Field) {
		for i := range fields {
			fields[i].Named, fields[i].Marks = descriptor.Named{Name: fields[i].Name}, descriptor.Marks{}
		}
	}
	for _, n := range descriptor.Of(s).Namespaces {
		bare := func(named *descriptor.Named, marks *descriptor.Marks) string {
			name := n.FullName(named.Name)
			*named, *marks = descriptor.Named{}, descriptor.Marks{}
			return name
		}
		for _, e := range n.Enums {
			for i, value := range e.Values {
				e.Values[i].Named, e.Values[i].Marks = descriptor.Named{Name: value.Name}, descriptor.Marks{}
			}
			if name := bare(&e.Named, &e.Marks); !strings.HasSuffix(name, "MessageId") {
				all[name] = e
			}
		}
		for _, m := range n.Messages {
			plain(m.Fields)
			name := bare(&m.Named, &m.Marks)
			all[name] = m
		}
		for _, u := range n.Unions {
			plain(u.Arms)
			name := bare(&u.Named, &u.Marks)
			all[name] = u
		}
		for _, rpc := range n.RPCs {
			name := bare(&rpc.Named, &rpc.Marks)
			all[name] = rpc
		}
		for _, service := range n.Services {
			name := bare(&service.Named, &service.Marks)
			all[name] = service
		}
	}
	return all
}

func TestRandomSchemasComeBack(t *testing.T) {
	seeds := uint64(400)
	if testing.Short() {
		seeds = 40
	}
	for seed := range seeds {
		original := load(t, randschema.NewWith(seed, randschema.Options{Plain: seed%7 == 0, Services: seed%7 > 1, FormerNames: seed%7 > 3}).Sources())
		if outline.DescribeSchema(original, outline.Full) == nil {
			continue
		}
		// Firmware has a part for each library, in any order, and may have one twice.
		var parts [][]byte
		for _, file := range slices.Backward(original.Files) {
			parts = append(parts, outline.Describe(file.Declarations, outline.Full), []byte{0, 0, 9, 1, 0xFF})
		}
		for _, description := range [][]byte{outline.DescribeSchema(original, outline.Full), slices.Concat(append(parts, parts[0])...)} {
			again, err := outline.Compile(parse(t, description))
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			want, got := entries(original), entries(again)
			maps.DeleteFunc(want, func(name string, entry any) bool {
				// A type with no id is there only if something holds it, and then the compile needs it.
				message, isMessage := entry.(descriptor.Message)
				_, isEnum := entry.(descriptor.Enum)
				_, isUnion := entry.(descriptor.Union)
				return got[name] == nil && (isEnum || isUnion || isMessage && message.ID == 0)
			})
			if diff := testtext.Diff(want, got); diff != "" {
				t.Fatalf("seed %d:\n%s", seed, diff)
			}
		}
	}
}

func TestALibraryWithNoNamespaceKeepsItsIDsBesideOthers(t *testing.T) {
	const text = "service S { rpc Stop {}  event Tick { n: u8 } }"
	alone := load(t, map[string]string{"a.rho": text})
	both, err := outline.Compile(parse(t, outline.DescribeSchema(alone, outline.Full), describe(t, everything, outline.Full)))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range alone.Namespaces[0].Messages {
		if got, err := both.Message("protocol." + want.Name); err != nil || got.ID != want.ID || got.Version() != 1 {
			t.Errorf("%s came back as %+v, %v", want, got, err)
		}
	}
}

func TestCompileRefusesWhatContradictsItself(t *testing.T) {
	good := describe(t, "namespace a.v2\nrpc Stop {}", outline.Program)
	for name, bad := range map[string][]byte{
		"a version": bytes.Replace(good, []byte("a.v2"), []byte("a.v3"), 1),
		"a layout":  slices.Concat(describe(t, "namespace a.v2\nrpc Stop { request { x: u8 } }", outline.Program), describe(t, "namespace a.v2\nrpc Stop { request { x: i8 } }", outline.Program)),
		"an id":     bytes.Replace(good, []byte("Stop"), []byte("Step"), 1),
	} {
		if _, err := outline.Compile(parse(t, bad)); err == nil || !strings.Contains(err.Error(), "contradicts itself") {
			t.Errorf("%s that does not follow from the names gave %v", name, err)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(describe(f, everything, outline.Program))
	f.Fuzz(func(t *testing.T, description []byte) {
		s, err := shape.Parse(description)
		if err != nil {
			return
		}
		files, _ := outline.Source(s)
		for _, file := range files {
			if strings.ContainsAny(file.Path, `/\`) || strings.ContainsFunc(file.Text, func(c rune) bool { return c < ' ' && c != '\n' }) {
				t.Errorf("it prints as %q", file)
			}
		}
		_, _ = outline.Compile(s)
	})
}
