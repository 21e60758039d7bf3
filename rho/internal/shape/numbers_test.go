package shape_test

import (
	"bytes"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
)

func TestEachPairOfIntegersAtEachEdge(t *testing.T) {
	type integer struct {
		*side
		name     string
		size     int
		low, end *big.Int
	}
	var integers []integer
	var edges []*big.Int
	for _, size := range []int{1, 2, 4, 8} {
		end, half := new(big.Int).Lsh(big.NewInt(1), uint(8*size)), new(big.Int).Lsh(big.NewInt(1), uint(8*size-1))
		for _, n := range []integer{{name: "u", low: new(big.Int), end: end}, {name: "i", low: new(big.Int).Neg(half), end: half}} {
			n.name, n.size = fmt.Sprint(n.name, 8*size), size
			n.side, _ = newSide(t, map[string]string{"a.rho": fmt.Sprintf("message One @id(1) { x: %s } message Many @id(2) { x: %[1]s[2] }", n.name)})
			integers = append(integers, n)
			edges = append(edges, n.low, n.end, new(big.Int).Sub(n.low, big.NewInt(1)), new(big.Int).Sub(n.end, big.NewInt(1)))
		}
	}
	// wireOf returns nil for a number that does not fit.
	wireOf := func(n integer, number *big.Int, before int) []byte {
		if number.Cmp(n.low) < 0 || number.Cmp(n.end) >= 0 {
			return nil
		}
		wire := new(big.Int).Mod(number, new(big.Int).Sub(n.end, n.low)).FillBytes(make([]byte, n.size))
		slices.Reverse(wire)
		return slices.Concat([]byte{1}, make([]byte, before*n.size), wire)
	}
	for _, from := range integers {
		for _, to := range integers {
			for before, message := range []string{"One", "Many"} {
				pairing, err := shape.Pair(from.program, to.full, message, shape.Publish, true)
				if err != nil {
					t.Fatal(err)
				}
				for _, number := range edges {
					wire, want := wireOf(from, number, before), wireOf(to, number, before)
					if wire == nil {
						continue
					}
					got, err := pairing.Message.Convert(nil, wire)
					if !bytes.Equal(got, want) || want == nil && !strings.Contains(fmt.Sprint(err), fmt.Sprintf("%q of %s is %d,", []string{"x", "x[1]"}[before], message, number)) {
						t.Errorf("%d from %s to %s in %s gave %x, %v", number, from.name, to.name, message, got, err)
					}
				}
			}
		}
	}
}
