package crosslang_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
)

// A trial makes a message, validates it, writes it, reads some input over it,
// gets every field, and writes it again. A driver takes and gives a line:
//
//	request   MODE MESSAGE VALUE INPUT
//	answer    VALID COMPLAINT FIRST_OUTPUT ACCEPTED VALUE WIRE
//
// A word is a number in hex, or "x" and bytes in hex. A value is its leaves in
// order, with a count before the items of a list or an option, and a tag before
// a union's arm or unknown bytes. COMPLAINT is the text that names an invalid field.
type trial struct {
	sample  *sample
	message *rs.Type
	// index counts the messages of the batch.
	index         int
	mode          mode
	input         []byte
	accepted      bool
	before, after rs.Value
}

type mode int

const (
	// onTheWire sets the message field by field.
	onTheWire mode = iota
	// inJSON does too, and has JSON for its input and first output.
	inJSON
	// fromDefaults has the party make the message, so its request has no VALUE.
	fromDefaults
)

const valuesPerMessage = 4

func (s *sample) trials(index int, message *rs.Type) (trials []trial) {
	r := s.random
	add := func(mode mode, input []byte, after rs.Value, accepted bool) {
		before := rs.DefaultValue(message)
		if mode != fromDefaults {
			makers := []func(*rand.Rand, *rs.Type) rs.Value{rs.NewValue, rs.NewValidValue, rs.NewBarelyInvalidValue}
			before = makers[r.IntN(len(makers))](r, message)
		}
		if !accepted {
			after = before
		}
		trials = append(trials, trial{s, message, index, mode, input, accepted, before, after})
	}
	addDecoded := func(input []byte) {
		after, accepted := rs.Decode(message, input)
		add(onTheWire, input, after, accepted)
	}
	if message.HasDefaults() {
		add(fromDefaults, nil, rs.Value{}, false)
	}
	for range valuesPerMessage {
		value := rs.NewValue(r, message)
		noisy, checked := rs.EncodeNoisily(r, message, value)
		add(onTheWire, rs.Encode(message, value), value, true)
		add(onTheWire, append(slices.Clone(noisy), 0xFF, 0), value, true)
		for _, length := range cuts(r, message) {
			addDecoded(noisy[:length])
		}
		for _, offset := range []int{checked[r.IntN(len(checked))], checked[r.IntN(len(checked))], r.IntN(len(noisy))} {
			for _, change := range []byte{1, byte(1 + r.IntN(255))} {
				corrupt := slices.Clone(noisy)
				corrupt[offset] += change
				addDecoded(corrupt)
				// A reader checks the extensions that it has, and no others.
				if ends := extensionOffsets(message); len(ends) > 0 && change == 1 {
					addDecoded(corrupt[:ends[r.IntN(len(ends))]])
				}
			}
		}
		good, bad := rs.JSON(r, message, value)
		add(inJSON, good, rs.ForJSON(message, value), true)
		add(inJSON, bad, value, false)
	}
	return trials
}

func extensionOffsets(message *rs.Type) []int {
	offsets, _ := message.Offsets()
	return slices.DeleteFunc(offsets, func(offset int) bool { return offset < message.MinSize() })
}

// cuts returns lengths below a message's size: before, at and inside each extension, and where a nested message could end if it were alone.
func cuts(r *rand.Rand, message *rs.Type) []int {
	lengths := []int{message.Size() - 1, r.IntN(message.Size())}
	offsets, _ := message.Offsets()
	for i, field := range message.Members {
		if field.Extension {
			lengths = append(lengths, offsets[i]-1, offsets[i], offsets[i]+1)
		}
		if least := field.Type.MinSize(); least < field.Type.Size() {
			lengths = append(lengths, offsets[i]+least)
		}
	}
	slices.Sort(lengths)
	return slices.Compact(lengths)
}

// wireTrials leaves out JSON, which C and Rho do not have.
func (b *batch) wireTrials() []trial {
	return slices.DeleteFunc(slices.Clone(b.trials), func(t trial) bool { return t.mode == inJSON })
}

func (t trial) String() string {
	holding, input := "holding", hex.EncodeToString(t.input)
	switch t.mode {
	case inJSON:
		input = string(t.input)
	case fromDefaults:
		holding = "made with the defaults"
	}
	return fmt.Sprintf("-seed %d, %s %s%s and reading %s", t.sample.seed, t.message.FullName(), holding, words(t.message, t.before), input)
}

func (t trial) request() string {
	var value []byte
	if t.mode != fromDefaults {
		value = words(t.message, t.before)
	}
	return fmt.Sprintf("%x %x%s x%x\n", t.mode, t.index, value, t.input)
}

func requests(trials []trial) string {
	var lines strings.Builder
	for _, trial := range trials {
		lines.WriteString(trial.request())
	}
	return lines.String()
}

// A naming reports whether a party's complaint names the number at a path, which is as randschema gives it.
type naming func(complaint, path string) bool

// judge says what is wrong with an answer, if anything.
func (t trial) judge(answer string, names naming) string {
	parts := strings.SplitN(strings.TrimPrefix(answer, " "), " ", 4)
	if len(parts) < 4 {
		return "the answer is " + answer
	}
	valid, complaint, output, rest := parts[0] == "1", string(bytesOf(parts[1])), bytesOf(parts[2]), parts[3]
	if t.mode == inJSON && !rs.IsJSONOf(t.message, t.before, output) {
		return fmt.Sprintf("it was written as %s", output)
	}
	if want := rs.Encode(t.message, t.before); t.mode != inJSON && !bytes.Equal(output, want) {
		return fmt.Sprintf("it was written as\n%x, want\n%x", output, want)
	}
	if outside := rs.OutOfRange(t.message, t.before); valid != (outside == nil) || valid && complaint != "" || !valid && !names(complaint, outside[0]) {
		return fmt.Sprintf("its validity is %v, with the complaint %q; out of range are %q", valid, complaint, outside)
	}
	if want := fmt.Sprintf("%x%s x%x", bit(t.accepted), words(t.message, t.after), rs.Encode(t.message, t.after)); rest != want {
		return fmt.Sprintf("the verdict, value and bytes after the read are\n%s, want\n%s", rest, want)
	}
	return ""
}

func bytesOf(word string) []byte {
	decoded, _ := hex.DecodeString(strings.TrimPrefix(word, "x"))
	return decoded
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
	case rs.List, rs.Option:
		line = fmt.Appendf(line, " %x", len(v.Items))
	case rs.Array, rs.Message:
	case rs.Union:
		if line = fmt.Appendf(line, " %x", v.Bits); v.Unknown != nil {
			line = fmt.Appendf(line, " x%x", v.Unknown)
		}
	default:
		line = fmt.Appendf(line, " %x", v.Bits&(1<<(8*t.Size())-1))
	}
	for i, item := range v.Items {
		line = appendWords(line, t.ItemType(v, i), item)
	}
	return line
}
