package history

import (
	"fmt"
	"math"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/tool/console/catalog"
)

// A Bucket sums up consecutive samples. Its values are bits, to be taken by its class.
type Bucket struct {
	From, To int64
	// Changes counts the samples that differ from the one before.
	Count, Changes int
	AfterGap       bool
	Class          catalog.Class
	// For flags, Low is the bits that all samples have, and High those that any has.
	First, Last, Low, High uint64
}

// Buckets are in order of time.
type Buckets []Bucket

func (all *Buckets) add(t, width int64, value uint64, class catalog.Class, afterGap bool) {
	var b *Bucket
	if len(*all) > 0 {
		b = &(*all)[len(*all)-1]
	}
	if b == nil || b.From/width != t/width || b.Class != class {
		*all = append(*all, Bucket{t, t, 1, 0, afterGap, class, value, value, value, value})
		return
	}
	if value != b.Last {
		b.Changes++
	}
	b.To, b.Count, b.Last = t, b.Count+1, value
	switch {
	case class == catalog.Bits:
		b.Low, b.High = b.Low&value, b.High|value
	case less(class, value, b.Low):
		b.Low = value
	case less(class, b.High, value):
		b.High = value
	}
}

func less(class catalog.Class, a, b uint64) bool {
	switch class {
	case catalog.Signed:
		return int64(a) < int64(b)
	case catalog.Float:
		return math.Float64frombits(a) < math.Float64frombits(b)
	default:
		return a < b
	}
}

// MarshalJSON writes each bucket as an array, which page/series.js reads.
func (all Buckets) MarshalJSON() ([]byte, error) {
	out := []byte{'['}
	for i, b := range all {
		if i > 0 {
			out = append(out, ',')
		}
		out = fmt.Appendf(out, "[%d,%d,%d,%d,%d", b.From, b.To, b.Count, b.Changes, flag(b.AfterGap, 1))
		for _, value := range [...]uint64{b.First, b.Last, b.Low, b.High} {
			out = appendValue(append(out, ','), b.Class, value)
		}
		out = append(out, ']')
	}
	return append(out, ']'), nil
}

// appendValue writes as a string what JavaScript would not read exactly as a number.
func appendValue(out []byte, class catalog.Class, bits uint64) []byte {
	const safe = 1 << 53
	switch number, signed := math.Float64frombits(bits), int64(bits); {
	case class == catalog.Float && math.IsInf(number, 1):
		return append(out, `"Infinity"`...)
	case class == catalog.Float && math.IsInf(number, -1):
		return append(out, `"-Infinity"`...)
	case class == catalog.Float:
		return strconv.AppendFloat(out, number, 'g', -1, 64)
	case bits < safe, class == catalog.Signed && -safe < signed && signed < 0:
		return strconv.AppendInt(out, signed, 10)
	case class == catalog.Signed:
		return fmt.Appendf(out, `"%d"`, signed)
	default:
		return fmt.Appendf(out, `"%d"`, bits)
	}
}
