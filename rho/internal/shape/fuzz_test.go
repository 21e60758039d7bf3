package shape_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/randfleet"
	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
)

// Between these two lies every kind of step.
const (
	earlier = `namespace a.v1
enum E: u8 { A = 0  B = 1 }  flags F: u8 { X = 1  Y = 2 }
message P { x: i16  g: f32  s: string[3]  reserved 1 }
union U { p: P = 1  e: E = 2  reserved 4 }
service S {
    event T { ps: P[<=2]  o: P?  u: U  f: F  n: u8? }
    rpc R { request { ps: P[2]  extensions { k: u8 = 3 } } response { u: U } error { e: E } }
}
service G @edge { rpc Q { request { f: F } error { p: P? } } }`
	later = `namespace a.v1
enum E: u16 { B = 0  A = 1  C = 2 }  flags F: u16 { Y = 1  Z = 4 @was("X") }
message P { d: u8 = 7  g: f64  x: i8  s: string[4] }
union U { e: E = 1  p: P = 2  b: u8[<=2] = 3  reserved 4 }
service S {
    event T { u: U  ps: P[<=3]  o: P?  f: F  n: u8 }
    rpc R { request { ps: P[2]  extensions { k: u8 = 3  l: P } } response { u: U } }
}
service G @edge { rpc Q { request { f: F } error { p: P? } } }`
)

// seeds returns pairs of descriptions, of a program and a node.
func seeds(t testing.TB) (pairs [][2][]byte) {
	grown := strings.NewReplacer("reserved 1", "r: u8", "k: u8 = 3", "k: u8 = 3  l: P").Replace(earlier)
	versions := [][2]map[string]string{{{"a.rho": earlier}, {"a.rho": later}}, {{"a.rho": earlier}, {"a.rho": grown}}}
	for seed := range uint64(4) {
		v := randfleet.New(seed, 4, true)
		versions = append(versions, [2]map[string]string{v.Before.Sources(), v.After.Sources()})
	}
	for i, sources := range versions {
		a, errA := newSide(t, sources[0])
		b, errB := newSide(t, sources[1])
		if err := errors.Join(errA, errB); err != nil && i < 2 {
			t.Fatal(err)
		} else if err != nil {
			continue
		}
		for _, form := range []outline.Form{outline.Program, outline.Table, outline.Full} {
			pairs = append(pairs,
				[2][]byte{outline.DescribeSchema(a.model, outline.Program), outline.DescribeSchema(b.model, form)},
				[2][]byte{outline.DescribeSchema(b.model, outline.Program), outline.DescribeSchema(a.model, form)})
		}
	}
	return pairs
}

// FuzzConvert trusts neither side, as a program may have had its schema from another node.
func FuzzConvert(f *testing.F) {
	for _, pair := range seeds(f) {
		f.Add(pair[0], pair[1], []byte{1, 0, 0, 0, 1, 1, 0})
	}
	f.Fuzz(func(t *testing.T, program, node, pattern []byte) { convertAll(t, program, node, pattern) })
}

func TestDamagedDescriptions(t *testing.T) {
	random, pairs, converted := rand.New(rand.NewPCG(1, 2)), seeds(t), 0
	for range map[bool]int{true: 1500, false: 60_000}[testing.Short()] {
		pair := pairs[random.IntN(12)]
		node, pattern := slices.Clone(pair[1]), make([]byte, 1+random.IntN(40))
		for range 1 + random.IntN(2) {
			node[random.IntN(len(node))] += byte(random.IntN(9) - 4)
		}
		for i := range pattern {
			pattern[i] = []byte{0, 0, 0, 0, 1, 1, 2, 0xFF}[random.IntN(8)]
		}
		converted += convertAll(t, pair[0], node, pattern)
	}
	if converted < 500 {
		t.Errorf("only %d payloads were converted", converted)
	}
}

// convertAll gives every converter payloads of every size that its writer may have, and returns how many were taken.
func convertAll(t *testing.T, programBytes, nodeBytes, pattern []byte) (converted int) {
	program, errProgram := shape.Parse(programBytes)
	node, errNode := shape.Parse(nodeBytes)
	if errProgram != nil || errNode != nil || len(pattern) == 0 {
		return 0
	}
	sizes := []int{0, len(pattern)}
	for _, message := range slices.Concat(program.Types, node.Types) {
		if message.ID != 0 || message.RPC != nil {
			sizes = append(sizes, message.Size, message.Size-1)
		}
	}
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	for _, adapt := range []bool{false, true} {
		for _, verdict := range shape.Compare(program, node, adapt) {
			for _, use := range []shape.Use{shape.Call, shape.Serve, shape.Publish, shape.Stream} {
				pairing, err := shape.Pair(program, node, verdict.Name, use, adapt)
				if err != nil {
					checkFailure(t, err)
					continue
				}
				for _, c := range []*shape.Converter{pairing.Request, pairing.Response, pairing.Failure, pairing.Message} {
					for i := 0; c != nil && i < len(sizes); i++ {
						converted += convertOne(t, c, bytes.Repeat(pattern, sizes[i]/len(pattern)+1)[:sizes[i]:sizes[i]])
					}
				}
			}
		}
	}
	return converted
}

// checkFailure requires that nothing of a description can act on a terminal.
func checkFailure(t *testing.T, err error) {
	if !errors.As(err, new(*shape.Difference)) && !errors.Is(err, shape.ErrOther) || strings.ContainsFunc(err.Error(), func(c rune) bool { return c < ' ' }) {
		t.Fatalf("the error is %#v", err)
	}
}

// convertOne takes a payload with no spare capacity, so that a read past its end panics.
func convertOne(t *testing.T, c *shape.Converter, payload []byte) (converted int) {
	before := slices.Clone(payload)
	got, err := c.Convert(nil, payload)
	if err != nil {
		checkFailure(t, err)
		return 0
	}
	const margin = 64
	buffer := bytes.Repeat([]byte{0xA5}, len(got)+margin)
	again, err := c.Convert(buffer[:0], payload)
	if err != nil || !bytes.Equal(got, again) || !bytes.Equal(payload, before) || len(got) > 0xFFFF || bytes.Count(buffer[len(got):], []byte{0xA5}) != margin {
		t.Fatalf("%x gave %x, and then %x, %v in the buffer %x", before, got, again, err, buffer)
	}
	return 1
}
