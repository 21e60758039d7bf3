package shape

import "math/bits"

// values returns the steps for two enums, or two sets of flags.
func (t *translator) values(w, r *Type) []step {
	partners, _ := t.partners(w, r)
	switch {
	case w.Kind == Enum && r.Kind == Enum:
		return t.enum(w, r, partners)
	case w.Kind == r.Kind:
		return t.flags(w, r, partners)
	}
	// One stands in for the other only as the check allows: with the same integer, and the same numbers.
	same := w.Number == r.Number
	for i, j := range partners {
		same = same && (j < 0 || w.Values[i].Number == r.Values[j].Number)
	}
	if !same {
		t.refuseTypes(ours(t, w, r))
	}
	return copyOf(w.Size)
}

func (t *translator) riskValue(value Value) {
	t.risk("has the value %q, which %s cannot take, so a message that holds it fails", value.Name.Text, t.readerName())
}

func (t *translator) enum(w, r *Type, partners []int) []step {
	numbers := map[uint64]meaning{}
	for i, j := range partners {
		if j >= 0 {
			from, to := w.Values[i].Number, r.Values[j].Number
			earlier, seen := numbers[from]
			numbers[from] = meaning{number: to, fails: seen && (earlier.fails || earlier.number != to)}
		}
	}
	// A number of the reader's must not be reached by one that is passed on as unknown.
	for _, value := range r.Values {
		if _, seen := numbers[value.Number]; !seen {
			numbers[value.Number] = meaning{fails: true}
		}
	}
	for _, value := range w.Values {
		if m, seen := numbers[value.Number]; m.fails || !seen && !fits(value.Number, w.Number, r.Number) {
			t.riskValue(value)
		}
	}
	same := w.Number == r.Number
	for from, m := range numbers {
		same = same && m == meaning{number: from}
	}
	if same {
		return copyOf(w.Size)
	}
	return []step{{op: integer, writer: w, reader: r, tables: &tables{numbers: numbers}}}
}

// masksOf returns the bits that some flag of a type has, and those that are a flag on their own.
func masksOf(t *Type) (named, single uint64) {
	for _, value := range t.Values {
		if named |= value.Number; bits.OnesCount64(value.Number) == 1 {
			single |= value.Number
		}
	}
	return named, single
}

// ownBits leaves out of a wider mask the bits that are flags themselves, so that ALL never sets a flag that the writer lacks.
func ownBits(mask, single uint64) uint64 {
	if bits.OnesCount64(mask) == 1 {
		return mask
	}
	return mask &^ single
}

func (t *translator) flags(w, r *Type, partners []int) []step {
	_, writerSingle := masksOf(w)
	readerNamed, readerSingle := masksOf(r)
	moves := &bitMoves{}
	var mapped uint64
	for i, j := range partners {
		if j < 0 {
			continue
		}
		from, to := ownBits(w.Values[i].Number, writerSingle), ownBits(r.Values[j].Number, readerSingle)
		if w.Values[i].Number == r.Values[j].Number {
			to = from
		} else if bits.OnesCount64(from) != bits.OnesCount64(to) {
			continue
		}
		for ; from != 0; from, to = from&(from-1), to&(to-1) {
			bit, target := bits.TrailingZeros64(from), uint8(bits.TrailingZeros64(to))
			if mapped>>bit&1 != 0 && moves.to[bit] != target {
				moves.fail |= 1 << bit
			}
			if moves.to[bit], mapped = target, mapped|1<<bit; int(target) != bit {
				moves.moved |= 1 << bit
			}
		}
	}
	moves.fail |= (readerNamed | ^Extend(^uint64(0), r.Number)) &^ mapped
	moves.fail = Extend(moves.fail, w.Number)
	for _, value := range w.Values {
		if ownBits(value.Number, writerSingle)&moves.fail != 0 {
			t.riskValue(value)
		}
	}
	if moves.fail|moves.moved == 0 && w.Number == r.Number {
		return copyOf(w.Size)
	}
	return []step{{op: flags, writer: w, reader: r, tables: &tables{bits: moves}}}
}
