package outline_test

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
)

// records writes what no compiler would, from the manual's grammar.
type records struct{ bytes.Buffer }

// add writes a byte as it is, an int as a uint, a uint16 in two bytes, and a string with its length.
func (r *records) add(values ...any) *records {
	for _, value := range values {
		switch value := value.(type) {
		case int:
			r.Write(binary.AppendUvarint(nil, uint64(value)))
		case string:
			r.add(len(value)).WriteString(value)
		default:
			_ = binary.Write(r, binary.LittleEndian, value)
		}
	}
	return r
}

func part(kind byte, body []byte) []byte {
	return append(binary.AppendUvarint([]byte{kind}, uint64(len(body))), body...)
}

const (
	u8       = 2 * int(shape.U8)
	ownID    = shape.HasID | shape.OwnID
	target   = "namespace a.v1\nenum E { A = 0 }\nunion U { x: E = 1 }\nmessage M @id(7) { e: E  u: U }"
	mebibyte = 1 << 20
)

func declared(index int) int { return 2 * (shape.FirstDeclared + index) }

func inNamespace(name string) *records { return new(records).add(shape.NamespaceRecord, name, 1) }

func (r *records) enum(name string, values int) *records {
	r.add(shape.EnumRecord, name, int(shape.I32), values)
	for i := range values {
		r.add(fmt.Sprint("V", i), 2)
	}
	return r
}

// costly holds descriptions that are short beside the work that they ask for.
var costly = map[string]func(n int) *records{
	"messages that share an id": func(n int) *records {
		r := new(records)
		for i := range n {
			r.add(shape.NamespaceRecord, fmt.Sprint("n", i/2), 1, shape.MessageRecord, fmt.Sprint("M", i), shape.HasID, uint16(7), 1, 0)
		}
		return r
	},
	"one id in one namespace": func(n int) *records {
		r := inNamespace("a.v1")
		for i := range n {
			r.add(shape.MessageRecord, fmt.Sprint("M", i), shape.HasID, uint16(7), 0, 0)
		}
		return r
	},
	"holders of one large enum": func(n int) *records {
		r := inNamespace("a.v1").enum("E", n)
		for i := range n / 2 {
			r.add(shape.MessageRecord, fmt.Sprint("M", i), ownID, uint16(4096+i), 0, 1, "e", declared(0))
		}
		return r.add(shape.MessageRecord, "M", ownID, uint16(7), 0, 1, "e", declared(0))
	},
	"defaults from one large enum": func(n int) *records {
		r := inNamespace("a.v1").enum("E", n).add(shape.MessageRecord, "M", ownID, uint16(7), 0, n/4)
		for i := range n / 4 {
			r.add(fmt.Sprint("f", i), declared(0)+1, shape.HasDefault, "\xFF\xFF\xFF")
		}
		return r
	},
	"a long namespace": func(n int) *records {
		r := inNamespace(strings.Repeat("a", 240))
		for i := range n {
			r.add(shape.MessageRecord, fmt.Sprint("M", i), ownID, uint16(4096+i), 0, 0)
		}
		return r
	},
	"a chain of namespaces": func(n int) *records {
		r := inNamespace("n").enum("E", 1)
		for i := range n {
			r.add(shape.NamespaceRecord, fmt.Sprint("n", i), 1).enum("E", 1)
			r.add(shape.MessageRecord, "M", ownID, uint16(4096+i), 0, 1, "e", declared(max(0, 2*i-1)))
		}
		return r
	},
	"namespaces that each reach all": func(n int) *records {
		r := new(records)
		for i := range n / 2 {
			r.add(shape.NamespaceRecord, fmt.Sprint("leaf", i), 1).enum("E", 1)
		}
		r.add(shape.NamespaceRecord, "hub", 1, shape.UnionRecord, "U", 0, n/2)
		for i := range n / 2 {
			r.add(fmt.Sprint("a", i), 1+i, declared(i))
		}
		for i := range n / 2 {
			r.add(shape.NamespaceRecord, fmt.Sprint("top", i), 1, shape.MessageRecord, "M", ownID, uint16(4096+i), 0, 1, "u", declared(n/2))
		}
		return r
	},
	"a chain of services": func(n int) *records {
		r := inNamespace("a.v1").add(shape.ServiceRecord, "S", 0, 0, 0, 0)
		for i := range n {
			r.add(shape.MessageRecord, fmt.Sprint("M", i), ownID, uint16(4096+i), 0, 0, shape.ServiceRecord, fmt.Sprint("S", i), 0, 1, 0, 0, 1, 0)
		}
		return r
	},
	"heirs of one large service": func(n int) *records {
		r := inNamespace("a.v1")
		for i := range n {
			r.add(shape.MessageRecord, fmt.Sprint("M", i), ownID, uint16(4096+i), 0, 0)
		}
		r.add(shape.ServiceRecord, "S", 0, 0, 0, n)
		for i := range n {
			r.add(i)
		}
		for i := range n {
			r.add(shape.ServiceRecord, fmt.Sprint("S", i), 0, 1, i, 0, 0)
		}
		return r
	},
	"messages as large as may be": func(n int) *records {
		r := inNamespace("a.v1").add(shape.MessageRecord, "Inner", 0, 0, 1, "x", u8+1, shape.HasDefault, "\x01")
		for i := range n {
			r.add(shape.MessageRecord, fmt.Sprint("M", i), ownID|shape.Extensible, uint16(4096+i), 0, 1, "x", 2*int(shape.Array)+1, 32000, shape.FirstDeclared, shape.Extension)
		}
		return r
	},
	"very many paths": func(int) *records {
		r := inNamespace("a.v1").enum("E", 1)
		for i := range 60 {
			r.add(shape.UnionRecord, fmt.Sprint("U", i), 0, 2, "x", 1, declared(i), "y", 2, declared(i))
		}
		return r.add(shape.MessageRecord, "M", ownID, uint16(7), 0, 2, "e", declared(0), "u", declared(60))
	},
}

// allocated returns how many bytes f allocates, which unlike its time does not depend on the machine's load.
func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestCostlyDescriptions(t *testing.T) {
	program, n := parse(t, describe(t, target, outline.Program)), 50_000
	if testing.Short() {
		n = 4000
	}
	for name, write := range costly {
		t.Run(name, func(t *testing.T) {
			description := part(shape.PlainPart, write(n).Bytes())
			var err error
			spent := allocated(func() {
				var node *shape.Schema
				if node, err = shape.Parse(description); err == nil {
					shape.Compare(program, node, true)
					_, err = outline.Compile(node)
				}
			})
			t.Logf("%d KiB allocates %d MiB: %.150v", len(description)>>10, spent/mebibyte, err)
			if limit := uint64(n) * 16 << 10; spent > limit {
				t.Errorf("it allocates %d MiB, and may take %d", spent/mebibyte, limit/mebibyte)
			}
		})
	}
}

func TestADescriptionThatUnpacksToGigabytes(t *testing.T) {
	// Flushed blocks end on a byte, so they can be repeated.
	var block bytes.Buffer
	packer, _ := flate.NewWriter(&block, flate.BestCompression)
	_, _ = packer.Write(make([]byte, mebibyte))
	_ = packer.Flush()
	// Each of these unpacks to 6 MiB of namespaces, and so is within the limit alone.
	var several []byte
	for _, letter := range []string{"a", "b"} {
		var packed bytes.Buffer
		packer.Reset(&packed)
		_, _ = packer.Write(bytes.Repeat(inNamespace(strings.Repeat(letter, 1020)).Bytes(), 6<<10))
		_ = packer.Close()
		several = append(several, part(shape.DeflatedPart, packed.Bytes())...)
	}
	for name, description := range map[string][]byte{
		"4 GiB":         part(shape.DeflatedPart, slices.Repeat(block.Bytes(), 4096)),
		"several parts": several,
	} {
		var err error
		spent := allocated(func() { _, err = shape.Parse(description) })
		if err == nil || !strings.Contains(err.Error(), "may not unpack to more than 8 MiB") || spent > 64*mebibyte {
			t.Errorf("%s gave %v, and allocated %d MiB", name, err, spent/mebibyte)
		}
	}
}
