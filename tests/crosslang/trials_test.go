package crosslang_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
)

// A trial sets a message field by field, writes it, reads some input over it,
// gets every field, and writes it again. A driver takes and gives a line:
//
//	request   IS_JSON MESSAGE VALUE INPUT
//	answer    FIRST_OUTPUT ACCEPTED VALUE WIRE
//
// A word is a number in hex, or "x" and bytes in hex. A value is its leaves in
// order, with a count before a list's items and a tag before a union's arm.
type trial struct {
	sample  *sample
	message *rs.Type
	// index counts the messages of the batch.
	index int
	// isJSON says that the input and the first output are JSON, and not wire bytes.
	isJSON        bool
	input         []byte
	accepted      bool
	before, after rs.Value
}

const valuesPerMessage = 4

func (s *sample) trials(index int, message *rs.Type) (trials []trial) {
	r := s.random
	add := func(isJSON bool, input []byte, after rs.Value, accepted bool) {
		before := rs.NewValue(r, message)
		if !accepted {
			after = before
		}
		trials = append(trials, trial{s, message, index, isJSON, input, accepted, before, after})
	}
	for range valuesPerMessage {
		value := rs.NewValue(r, message)
		noisy, checked := rs.EncodeNoisily(r, message, value)
		add(false, rs.Encode(message, value), value, true)
		add(false, append(slices.Clone(noisy), 0xFF, 0), value, true)
		add(false, noisy[:len(noisy)-1], value, false)
		add(false, noisy[:r.IntN(len(noisy))], value, false)
		for _, offset := range []int{checked[r.IntN(len(checked))], checked[r.IntN(len(checked))], r.IntN(len(noisy))} {
			for _, change := range []byte{1, byte(1 + r.IntN(255))} {
				corrupt := slices.Clone(noisy)
				corrupt[offset] += change
				after, accepted := rs.Decode(message, corrupt)
				add(false, corrupt, after, accepted)
			}
		}
		good, bad := rs.JSON(r, message, value)
		add(true, good, rs.ForJSON(message, value), true)
		add(true, bad, value, false)
	}
	return trials
}

// wireTrials leaves out JSON, which C and Rho do not have.
func (b *batch) wireTrials() []trial {
	return slices.DeleteFunc(slices.Clone(b.trials), func(t trial) bool { return t.isJSON })
}

func (t trial) String() string {
	input := hex.EncodeToString(t.input)
	if t.isJSON {
		input = string(t.input)
	}
	return fmt.Sprintf("-seed %d, %s holding%s and reading %s", t.sample.seed, t.message.FullName(), words(t.message, t.before), input)
}

func (t trial) request() string {
	return fmt.Sprintf("%x %x%s x%x", bit(t.isJSON), t.index, words(t.message, t.before), t.input)
}

// judge says what is wrong with an answer, if anything.
func (t trial) judge(answer string) string {
	first, rest, _ := strings.Cut(strings.TrimPrefix(answer, " x"), " ")
	output, _ := hex.DecodeString(first)
	if t.isJSON && !rs.IsJSONOf(t.message, t.before, output) {
		return fmt.Sprintf("it was written as %s", output)
	}
	if want := rs.Encode(t.message, t.before); !t.isJSON && !bytes.Equal(output, want) {
		return fmt.Sprintf("it was written as\n%x, want\n%x", output, want)
	}
	if want := fmt.Sprintf("%x%s x%x", bit(t.accepted), words(t.message, t.after), rs.Encode(t.message, t.after)); rest != want {
		return fmt.Sprintf("the verdict, value and bytes after the read are\n%s, want\n%s", rest, want)
	}
	return ""
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// words returns a value's words, each after a space. A number has the width of its type.
func words(t *rs.Type, v rs.Value) []byte { return appendWords(nil, t, v) }

func appendWords(line []byte, t *rs.Type, v rs.Value) []byte {
	switch t.Kind {
	case rs.Text:
		line = fmt.Appendf(line, " x%x", v.Text)
	case rs.List:
		line = fmt.Appendf(line, " %x", len(v.Items))
	case rs.Array, rs.Message:
	case rs.Union:
		line = fmt.Appendf(line, " %x", v.Bits)
	default:
		line = fmt.Appendf(line, " %x", v.Bits&(1<<(8*t.Size())-1))
	}
	for i, item := range v.Items {
		line = appendWords(line, t.ItemType(v, i), item)
	}
	return line
}
