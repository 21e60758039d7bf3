package python_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/internal/randfleet"
	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
	"github.com/rules-rho/rules_rho/rho/runtime/python"
	"github.com/rules-rho/rules_rho/rho/schema"
)

var pairs = flag.Uint64("pairs", 0, "how many random pairs of schemas to try; by default 500, or 20 under -short")

// A trial is one use of a message or an rpc, and what package shape makes of it. Its own tests hold that to a model.
type trial struct {
	Label, Message, Use, Refusal string
	Program, Node                []byte
	Adapt                        bool
	Values                       []value
}

type value struct {
	Leg, Out string
	In       []byte
}

var useNames = map[shape.Use]string{
	shape.Call: "CALL", shape.Upload: "CALL", shape.Download: "CALL", shape.Serve: "SERVE", shape.Publish: "PUBLISH", shape.Stream: "STREAM",
}

// A side is one version of a schema, in each form.
type side struct {
	model  *model.Schema
	bytes  map[outline.Form][]byte
	parsed map[outline.Form]*shape.Schema
}

func newSide(sources map[string]string) (s side, err error) {
	files := fstest.MapFS{}
	for path, text := range sources {
		files[path] = &fstest.MapFile{Data: []byte(text)}
	}
	s.bytes, s.parsed = map[outline.Form][]byte{}, map[outline.Form]*shape.Schema{}
	s.model, err = schema.Loader{FS: files}.Load(".")
	for _, form := range []outline.Form{outline.Program, outline.Full, outline.Table} {
		if err == nil {
			s.bytes[form] = outline.DescribeSchema(s.model, form)
			s.parsed[form], err = shape.Parse(s.bytes[form])
		}
	}
	return s, err
}

type trials struct {
	lines bytes.Buffer
	tally map[string]int
}

// add makes the trials of one use. `payloads` gives some for the message or request, the response or the error, from the node or to it.
func (all *trials) add(t *testing.T, label string, program, node side, name string, use shape.Use, payloads func(leg int, toNode bool) [][]byte) {
	for _, setting := range []struct {
		form  outline.Form
		adapt bool
	}{{outline.Full, false}, {outline.Table, false}, {outline.Full, true}} {
		one := trial{Label: label, Message: name, Use: useNames[use], Program: program.bytes[outline.Program], Node: node.bytes[setting.form], Adapt: setting.adapt}
		isRPC := use != shape.Publish && use != shape.Stream
		if isRPC {
			one.Message += "Request"
		}
		pairing, err := shape.Pair(program.parsed[outline.Program], node.parsed[setting.form], name, use, setting.adapt)
		var converters []*shape.Converter
		if err != nil {
			one.Refusal = err.Error()
			all.tally["refused"]++
		} else if converters = []*shape.Converter{pairing.Message}; isRPC {
			converters = []*shape.Converter{pairing.Request, pairing.Response, pairing.Failure}
		}
		for leg, converter := range converters {
			for _, payload := range payloads(leg, (use != shape.Serve && use != shape.Stream) == (leg == 0)) {
				outcome, out := convert(converter, payload)
				all.tally[outcome]++
				one.Values = append(one.Values, value{[]string{"message", "response", "error"}[leg], out, payload})
			}
		}
		all.tally["trials"]++
		if err := json.NewEncoder(&all.lines).Encode(one); err != nil {
			t.Fatal(err)
		}
	}
}

func convert(converter *shape.Converter, payload []byte) (outcome, out string) {
	converted, err := converter.Convert(nil, payload)
	var difference *shape.Difference
	switch {
	case errors.As(err, &difference):
		return "failed", "fails at " + difference.Path
	case err != nil:
		return "skipped", "skipped"
	case bytes.Equal(converted, payload):
		return "kept", hex.EncodeToString(converted)
	}
	return "changed", hex.EncodeToString(converted)
}

func (all *trials) run(t *testing.T) {
	dir := t.TempDir()
	driver, err := filepath.Abs("testdata/agree.py")
	if err := errors.Join(err, os.CopyFS(dir, python.Sources)); err != nil {
		t.Fatal(err)
	}
	cmd := testenv.OldestPython.Command(t, dir, driver)
	cmd.Env, cmd.Stdin = append(cmd.Env, "PYTHONPATH="+dir), &all.lines
	if report := testenv.Output(t, cmd); report != fmt.Sprintln(all.tally["trials"], "trials") {
		t.Errorf("%.6000s", report)
	}
	t.Log(all.tally)
}

func usesOf(isRPC, isEvent, edge bool, transfer string) []shape.Use {
	switch {
	case isRPC && edge:
		return []shape.Use{shape.Serve}
	case isRPC:
		return []shape.Use{map[string]shape.Use{"upload": shape.Upload, "download": shape.Download}[transfer]}
	case edge:
		return []shape.Use{shape.Publish}
	case isEvent:
		return []shape.Use{shape.Stream}
	}
	return []shape.Use{shape.Publish, shape.Stream}
}

func TestRandomLayoutsAreJudgedAndTranslatedAsInGo(t *testing.T) {
	all, count := &trials{tally: map[string]int{}}, *pairs
	if count == 0 {
		count = map[bool]uint64{true: 20, false: 500}[testing.Short()]
	}
	for seed := range count {
		v := randfleet.New(seed, 1+int(seed%5), seed%3 > 0)
		before, errBefore := newSide(v.Before.Sources())
		after, errAfter := newSide(v.After.Sources())
		if errBefore != nil {
			t.Fatal(errBefore)
		} else if errAfter != nil {
			continue
		}
		sides, subjects := []side{before, after}, [][]randfleet.Subject{randfleet.Subjects(v.Before), randfleet.Subjects(v.After)}
		for program, node := range []int{1, 0} {
			for _, i := range v.Touched() {
				ours, transfer := subjects[program][i], ""
				if ours.RPC != nil {
					transfer = ours.RPC.Transfer
				}
				for _, use := range usesOf(ours.RPC != nil, ours.Event, ours.Edge, transfer) {
					all.add(t, fmt.Sprint("seed ", seed, " side ", program), sides[program], sides[node], ours.Name, use, func(leg int, toNode bool) (payloads [][]byte) {
						writer := subjects[map[bool]int{true: program, false: node}[toNode]][i].Messages()[leg]
						for writer != nil && len(payloads) < 4 {
							payloads = append(payloads, rs.Encode(writer, v.Likely(writer)))
						}
						return payloads
					})
				}
			}
		}
	}
	all.run(t)
	for _, outcome := range []string{"refused", "failed", "kept", "changed"} {
		if all.tally[outcome] < 10 {
			t.Errorf("too few were %s", outcome)
		}
	}
}

// Random edits leave ids alone, and seldom meet these corners.
var corners = []string{
	"message M @id(7) { a: u8 }",
	"message Renamed @id(7) { b: u8 }",
	"message M @id(8) { a: u8 }  message N @id(7) { a: u8 }",
	"message M @id(8) { a: u8 }  message N @id(7) { a: u32 }",
	"namespace t.v2  message M @id(7) { a: u8 }",
	"enum MessageId { M = 7  N = 7 }  message M { a: u8 }  message N { a: u16 }",
	"enum MessageId { O = 7  P = 7 }  message O { a: u16 }  message P { a: u32 }",
	"enum MessageId { M = 9  O = 7  P = 7 }  message M { a: u8 }  message O { a: u8[5] }  message P { a: u8[6] }",
	"message M @id(7) { a: u8  extensions {} }",
	"message M @id(7) { a: u8  extensions { x: u32 } }",
	"message M @id(7) { a: u8  extensions { x: u32 = 4 } }",
	"message M @id(7) { a: u8  reserved 2 }",
	"message M @id(7) { a: u8  reserved 4 }",
	"message M @id(7) { a: u8  reserved 2  extensions { x: u32 } }",
	"message M @id(7) { a: u8  extensions { x: u16  y: u32 } }",
	"message M @id(7) { a: u8  extensions { x: u16 = 1  y: u32 } }",
	"message M @id(7) { a: u8  x: u16 @range(1, 9) }",
	"enum E { A = 1 }  message M @id(7) { a: E }",
	"enum E { A = 1  B = 0x80000000 }  message M @id(7) { a: E }",
	"enum E: u32 { A = 1 }  message M @id(7) { a: E }",
	"flags E: u32 { A = 1 }  message M @id(7) { a: E }",
	"message M @id(7) { a: u8 }  service S { event M }",
	"message M @id(7) { a: u8 }  service S @edge { event M }",
	"rpc R @id(7) { request { a: u8 } }",
	"rpc Other @id(7) { request { a: u8 }  response { extensions { b: u8 } } }",
	"rpc R @id(7) { request { a: u8  extensions { b: u8 } } }",
	"rpc R @id(7) { request { a: u8 }  error { e: u8 } }",
	"rpc R @id(7) { request { a: u8 }  upload }",
	"service S @edge { rpc R @id(7) { request { a: u8 } } }",
	"service S @edge { rpc R @id(7) { request { a: u8 }  error { e: u8 } } }",
	"service S @edge { rpc R @id(7) { request { a: u8 }  error { e: u8 = 0 } } }",
	"message RRequest @id(7) { a: u8 }  message RResponse @id(8) { b: u8 }",
	"message RRequest @id(7) { a: u8 }  message RResponse @id(8) {}",
}

func TestCornersAreJudgedAsInGo(t *testing.T) {
	all := &trials{tally: map[string]int{}}
	var sides []side
	for _, text := range corners {
		s, err := newSide(map[string]string{"t.rho": text})
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		sides = append(sides, s)
	}
	for i, program := range sides {
		for j, node := range sides {
			label, declared := fmt.Sprintf("%q on a node with %q:", corners[i], corners[j]), program.model.Namespaces[0]
			// The node's messages under the id, with every byte set.
			fromNode := func(leg int, toNode bool) (payloads [][]byte) {
				for _, m := range node.model.Namespaces[0].Messages {
					if leg == 0 && !toNode && m.ID == 7 {
						payloads = append(payloads, append([]byte{m.Version()}, bytes.Repeat([]byte{1}, m.WireSize()-1)...))
					}
				}
				return payloads
			}
			for _, rpc := range declared.RPCs {
				all.add(t, label, program, node, rpc.FullName(), usesOf(true, false, rpc.IsEdge(), rpc.Transfer().String())[0], fromNode)
			}
			for _, m := range declared.Messages {
				event := model.EventOf(m)
				for _, use := range usesOf(false, event != nil, event != nil && event.Service.IsEdge(), "") {
					if m.ID == 7 && m.RPC == nil {
						all.add(t, label, program, node, m.FullName(), use, fromNode)
					}
				}
			}
		}
	}
	all.run(t)
}
