// Package clients_test gives captures, and what the command makes of them, to the programs that they are for.
package clients_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

var start = time.Date(2026, 3, 4, 5, 6, 7, 0, time.UTC)

// command is built once, for all the tests.
var (
	command     string
	copyCommand sync.Once
)

func TestMain(m *testing.M) {
	dir := must(os.MkdirTemp("", "rho-command"))
	defer os.RemoveAll(dir)
	command = filepath.Join(dir, "rho")
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A bench is a folder that any user can read, with a schema and a capture of it.
type bench struct {
	*testing.T
	dir     string
	schema  *schema.Schema
	ids     []capture.ID
	records []capture.Record
}

func newBench(t *testing.T, sources map[string]string) *bench {
	// The test's own folder may lie in one that only its user can enter.
	b := &bench{T: t, dir: must(os.MkdirTemp("/tmp", "rho-captures"))}
	copyCommand.Do(func() { must(0, os.WriteFile(command, must(os.ReadFile(testenv.Program(t, "rho/cmd/rho"))), 0o755)) })
	t.Cleanup(func() { _ = os.RemoveAll(b.dir) })
	must(0, os.Chmod(b.dir, 0o755))
	testenv.WriteFiles(t, b.path("schema"), sources)
	b.schema = must(schema.Loader{SearchPath: []string{b.path("schema")}}.Load(b.path("schema")))
	return b
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) add(from capture.Side, format int, f link.Frame) {
	line := must(link.AppendFrame2(nil, f, uint8(len(b.records))))
	if format == 1 {
		line = must(link.AppendFrame(nil, f))
	}
	b.records = append(b.records, capture.Record{Kind: capture.Frame, From: from, Format: format, Data: bytes.Trim(line, "\x00")})
}

func (b *bench) addInBothFormats(id uint16, payload []byte) {
	b.add(capture.Node, 1, link.Frame{MsgID: id, Payload: payload})
	b.add(capture.Node, 2, link.Frame{MsgID: id, Payload: payload})
}

func (b *bench) wire(message, text string) []byte {
	m := dynamic.New(must(b.schema.Message(message)))
	must(0, m.UnmarshalJSON([]byte(text)))
	return must(m.MarshalBinary())
}

// save writes the capture, with a record each millisecond, and returns its name.
func (b *bench) save(name string) string {
	var file bytes.Buffer
	w, kept := must(capture.NewWriter(&file)), capture.SchemaOf(b.schema, b.ids...)
	for i, r := range b.records {
		r.Time, r.Schema = start.Add(time.Duration(i)*time.Millisecond), kept
		must(0, w.Write(r))
	}
	must(0, os.WriteFile(b.path(name), file.Bytes(), 0o644))
	return name
}

// run returns the command's two outputs, and whether it succeeded.
func (b *bench) run(args ...string) (stdout, stderr string, ok bool) {
	var out, diagnostics strings.Builder
	cmd := exec.CommandContext(b.Context(), command, append([]string{"protocol"}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = b.dir, &out, &diagnostics, append(os.Environ(), "TZ=UTC")
	err := cmd.Run()
	return out.String(), diagnostics.String(), err == nil
}

func (b *bench) succeed(args ...string) string {
	b.Helper()
	stdout, stderr, ok := b.run(args...)
	if !ok {
		b.Fatalf("%v failed: %s", args, stderr)
	}
	return stdout
}

// decode returns the lines of a capture, which may have faults.
func (b *bench) decode(args ...string) []string {
	stdout, _, _ := b.run(append([]string{"decode"}, args...)...)
	return lines(stdout)
}

func lines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

func parse[T any](text string) (value T) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	must(0, decoder.Decode(&value))
	return value
}

func sameLines(t testing.TB, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

const (
	extremes = `{"on": true, "a": 255, "b": -128, "c": 65535, "d": -32768, "e": 4294967295, "f": -2147483648,
		"g": 18446744073709551615, "h": -9223372036854775808, "x": 0.1, "y": 0.30000000000000004,
		"mode": "FAULT", "small": "LOW", "wide": "TOP", "faults": 131, "many": 9223372036854775809, "name": "Ünï \"q\"",
		"at": {"x": 1.5, "y": -2}, "to": {"x": 3, "y": 4e20}, "inlet": -7, "grid": [[1, "NaN"], ["-Infinity", 4]],
		"path": [{"x": 5, "y": "Infinity"}], "next": {"goal": {"x": 7, "y": 8}}, "open": {"9": [1, 2, 3]}, "limit": 3, "hours": 12}`
	blanks = `{"on": false, "a": 0, "b": 0, "c": 0, "d": 0, "e": 0, "f": 0, "g": 0, "h": 0, "x": -0, "y": 5e-324,
		"mode": 5, "small": 0, "wide": 2, "faults": 0, "many": 0, "name": "", "at": {"x": 0, "y": 0}, "grid": [[0, 0], [0, 0]],
		"path": [], "next": {"tag": 9}, "open": null}`
)

// everyConstruct has 2 frames of extremes, 2 of blanks without their extensions, and then a call that fails.
func everyConstruct(t *testing.T) *bench {
	b := newBench(t, map[string]string{
		"all.rho": string(must(os.ReadFile("testdata/all.rho"))), "geometry.rho": string(must(os.ReadFile("testdata/geometry.rho"))),
	})
	b.addInBothFormats(0x0200, b.wire("All", extremes))
	b.addInBothFormats(0x0200, b.wire("All", blanks)[:must(b.schema.Message("All")).MinWireSize()])
	b.add(capture.Host, 2, link.Frame{MsgID: 0x0300, TxID: 9, Payload: b.wire("MoveRequest", `{"steps": -5}`)})
	b.add(capture.Node, 2, link.Frame{MsgID: link.FailureID, TxID: 9, Payload: []byte{1, 0xFA, 0xFF, 0xFF, 0xFF, 2, 44, 0}})
	return b
}

// eachRandom gives captures of random schemas, with each message under an id of its own. Some frames are made unreadable.
func eachRandom(t *testing.T, check func(*bench)) {
	seeds := 25
	if testing.Short() {
		seeds = 2
	}
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			model, random := randschema.New(seed), rand.New(rand.NewPCG(seed, 1))
			b := newBench(t, model.Sources())
			for i, message := range model.Types(randschema.Message) {
				id := uint16(0x0800 + i)
				b.ids = append(b.ids, capture.ID{ID: id, Message: strings.TrimPrefix(message.File.Namespace.Name+"."+message.Name, ".")})
				for round := range 3 {
					wire, checked := randschema.EncodeNoisily(random, message, randschema.NewValue(random, message))
					if round == 2 {
						wire[checked[random.IntN(len(checked))]] ^= 0x80
					}
					if len(wire) <= link.MaxPayload {
						b.addInBothFormats(id, wire)
					}
				}
			}
			check(b)
		})
	}
}

// A leaf is a value at a path, as decode's JSON has it. A union's is its tag.
type leaf struct {
	path  string
	of    schema.Type
	value any
}

// leaves flattens a line of decode's JSON, which is nil if it has no message.
func (b *bench) leaves(line string) (message *schema.Message, all []leaf) {
	decoded := parse[struct {
		Message string
		Value   any
	}](line)
	if decoded.Message == "" {
		return nil, nil
	}
	message = must(b.schema.Message(decoded.Message))
	return message, flatten(nil, "", message, decoded.Value)
}

func flatten(all []leaf, path string, t schema.Type, value any) []leaf {
	each := func(element schema.Type) []leaf {
		for i, item := range value.([]any) {
			all = flatten(all, fmt.Sprintf("%s[%d]", path, i), element, item)
		}
		return all
	}
	object, _ := value.(map[string]any)
	switch t := t.(type) {
	case schema.Array:
		return each(t.Elem)
	case schema.List:
		return each(t.Elem)
	case schema.Optional:
		if value != nil {
			return flatten(all, path, t.Elem, value)
		}
	case *schema.Message:
		for _, field := range t.Fields {
			all = flatten(all, strings.TrimPrefix(path+"."+field.Name, "."), field.Type, object[field.JSONName])
		}
	case *schema.Union:
		for _, arm := range t.Arms {
			if held, ok := object[arm.JSONName]; ok {
				return flatten(append(all, leaf{path, t, json.Number(fmt.Sprint(arm.Tag))}), path+"."+arm.Name, arm.Type, held)
			}
		}
		tag := "0"
		for tag = range object {
		}
		return append(all, leaf{path, t, json.Number(tag)})
	default:
		return append(all, leaf{path, t, value})
	}
	return all
}
