package emit

import (
	"strconv"
	"strings"
)

// Offset is a place in a buffer: a constant, plus a term for each loop around it.
type Offset struct {
	Constant int
	terms    string
}

// Plus returns the offset that many bytes further on.
func (o Offset) Plus(bytes int) Offset { return Offset{o.Constant + bytes, o.terms} }

// Element returns the offset of the element at index in an array that begins at o.
func (o Offset) Element(index string, size int) Offset {
	if size != 1 {
		index += " * " + strconv.Itoa(size)
	}
	return Offset{o.Constant, o.terms + " + " + index}
}

// String returns an expression such as "5 + i * 12".
func (o Offset) String() string {
	return strings.TrimPrefix(strconv.Itoa(o.Constant)+o.terms, "0 + ")
}
