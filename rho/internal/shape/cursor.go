package shape

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/shape/spelling"
)

// cursor reads the simple values of a part. After a fault it has no bytes left, and gives zeros.
type cursor struct {
	rest   string
	hashed bool
	// items is how many more the description may have.
	items       *int
	err         error
	leftAtFault int
}

func (c *cursor) require(holds bool, fault string) {
	if !holds {
		c.failf("%s", fault)
	}
}

func (c *cursor) failf(format string, args ...any) {
	if c.err == nil {
		c.err, c.leftAtFault, c.rest = fmt.Errorf(format, args...), len(c.rest), ""
	}
}

func (c *cursor) take(n int) (taken string) {
	if c.require(n <= len(c.rest), "it ends too soon"); c.err == nil {
		taken, c.rest = c.rest[:n], c.rest[n:]
	}
	return taken
}

// fixed reads a little-endian integer of that many bytes.
func (c *cursor) fixed(size int) uint32 { return uint32(Bits(c.take(size))) }

// Bits returns the number whose low bytes those are.
func Bits(littleEndian string) (bits uint64) {
	for i := range len(littleEndian) {
		bits |= uint64(littleEndian[i]) << (8 * i)
	}
	return bits
}

func (c *cursor) bits(allowed uint8) uint8 {
	bits := uint8(c.fixed(1))
	c.require(bits&^allowed == 0, "a bit is set that has no meaning")
	return bits & allowed
}

func (c *cursor) varint() uint64 {
	value, n := binary.Uvarint([]byte(c.rest[:min(len(c.rest), binary.MaxVarintLen64)]))
	c.require(n > 0, "a number is cut short or too long")
	c.take(max(n, 0))
	return value
}

func (c *cursor) upTo(limit int, what string) int {
	value := c.varint()
	if value > uint64(limit) {
		c.failf("%s is %d, and at most %d is allowed", what, value, limit)
		return 0
	}
	return int(value)
}

func (c *cursor) spend(items int) {
	if *c.items -= items; *c.items < 0 {
		c.failf("a description may not have more than %d items", maxItems)
	}
}

// count reads how many items follow, each of which has at least a byte.
func (c *cursor) count() int {
	n := c.upTo(len(c.rest), "a count")
	if c.spend(n); c.err != nil {
		return 0
	}
	return n
}

func (c *cursor) text(limit int) string { return c.take(c.upTo(limit, "a length")) }

// label reads a text, or in a table its hashes.
func (c *cursor) label(limit int) Name {
	if !c.hashed {
		return NameOf(c.text(limit))
	}
	first := c.fixed(3)
	if first&1 == 0 {
		return Name{hash: first >> 1, spelt: [2]uint32{first >> 1, first >> 1}}
	}
	return Name{hash: first >> 1, spelt: [2]uint32{c.fixed(3) >> 1, c.fixed(3) >> 1}}
}

func (c *cursor) name() Name {
	name := c.label(maxName)
	c.require(c.hashed || spelling.IsIdentifier(name.Text), "a name is no identifier")
	return name
}

func (c *cursor) names() []Name {
	names := make([]Name, c.count())
	for i := range names {
		names[i] = c.name()
	}
	return names
}

func (c *cursor) namespace() *Namespace {
	n := &Namespace{Name: c.label(maxNamespace), Version: uint8(c.fixed(1)), Hashed: c.hashed}
	if n.Name.Text != "" {
		for word := range strings.SplitSeq(n.Name.Text, ".") {
			c.require(spelling.IsIdentifier(word), "a namespace is not made of identifiers")
		}
	}
	return n
}

// wire reads a value of at most that size, which lacks the zeros at its end.
func (c *cursor) wire(size int) string {
	value := c.text(size)
	c.require(!strings.HasSuffix(value, "\x00"), "a value ends in a zero")
	return value
}
