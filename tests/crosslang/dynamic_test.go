package crosslang_test

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// namesThePath is how Go and dynamic name a field.
func namesThePath(complaint, path string) bool {
	_, named, _ := strings.Cut(complaint, ".")
	return strings.HasPrefix(named, path+":") || strings.HasPrefix(named, path+" ")
}

// dynamicAnswers does with package dynamic what a driver does.
func (b *batch) dynamicAnswers(t *testing.T) (answers []string) {
	loaded := map[*sample]*schema.Schema{}
	for _, s := range b.samples {
		var err error
		if loaded[s], err = (schema.Loader{}).Load(filepath.Join(b.dir, s.rootPath())); err != nil {
			t.Fatal(err)
		}
	}
	for _, trial := range b.trials {
		must := func(err error) {
			if err != nil {
				t.Fatalf("%s: %v", trial, err)
			}
		}
		messageType, err := loaded[trial.sample].Message(trial.message.FullName())
		must(err)
		if messageType.ID != trial.message.ID {
			t.Fatalf("%s: the id is %#x, want %#x", trial, messageType.ID, trial.message.ID)
		}
		m := dynamicMessage{dynamic.New(messageType), must}
		if trial.mode == fromDefaults {
			m.Message = dynamic.NewDefault(messageType)
		} else {
			m.set("", trial.message, trial.before)
		}
		complaint := ""
		if err := m.Validate(); errors.Is(err, dynamic.ErrRange) {
			complaint = err.Error()
		} else {
			must(err)
		}
		write, read := m.MarshalBinary, m.UnmarshalBinary
		if trial.mode == inJSON {
			write, read = m.MarshalJSON, m.UnmarshalJSON
		}
		first, err := write()
		must(err)
		accepted := read(trial.input) == nil
		wire, err := m.MarshalBinary()
		must(err)
		answers = append(answers, fmt.Sprintf(" %x x%x x%x %x%s x%x",
			bit(complaint == ""), complaint, first, bit(accepted), words(trial.message, m.get("", trial.message)), wire))
	}
	return answers
}

type dynamicMessage struct {
	*dynamic.Message
	must func(error)
}

func itemPath(path string, t *rs.Type, v rs.Value, i int) string {
	switch {
	case t.Kind == rs.Option:
		return path
	case t.Kind == rs.Union:
		return path + "." + t.Arm(v.Bits).Name
	case t.Kind != rs.Message:
		return fmt.Sprintf("%s[%d]", path, i)
	case path == "":
		return t.Members[i].Name
	}
	return path + "." + t.Members[i].Name
}

// set goes by paths, as far as a list, an option or a union.
func (m dynamicMessage) set(path string, t *rs.Type, v rs.Value) {
	if t.Kind != rs.Message && t.Kind != rs.Array {
		m.must(m.Set(path, dynamicValue(t, v)))
		return
	}
	for i, item := range v.Items {
		m.set(itemPath(path, t, v, i), t.ItemType(v, i), item)
	}
}

func dynamicValue(t *rs.Type, v rs.Value) any {
	items := []any{}
	for i, item := range v.Items {
		items = append(items, dynamicValue(t.ItemType(v, i), item))
	}
	switch t.Kind {
	case rs.Text:
		return v.Text
	case rs.Array, rs.List:
		return items
	case rs.Option:
		return append(items, nil)[0]
	case rs.Message:
		fields := map[string]any{}
		for i, field := range t.Members {
			fields[field.Name] = items[i]
		}
		return fields
	case rs.Union:
		if v.Bits == 0 {
			return nil
		}
		if v.Unknown != nil {
			return dynamic.Arm{Name: fmt.Sprint(v.Bits), Value: v.Unknown}
		}
		return dynamic.Arm{Name: t.Arm(v.Bits).Name, Value: items[0]}
	}
	return v.Scalar(t)
}

func (m dynamicMessage) get(path string, t *rs.Type) (v rs.Value) {
	items := len(t.Members)
	if t.Kind != rs.Message {
		got, err := m.Get(path)
		m.must(err)
		v, items = fromDynamic(t, got)
	}
	for i := range items {
		v.Items = append(v.Items, m.get(itemPath(path, t, v, i), t.ItemType(v, i)))
	}
	return v
}

// fromDynamic returns a value without its items, and how many it has.
func fromDynamic(t *rs.Type, got any) (v rs.Value, items int) {
	if t.Kind == rs.Option {
		return v, bit(got != nil)
	}
	switch got := got.(type) {
	case []any:
		items = len(got)
	case dynamic.Arm:
		if tag, err := strconv.ParseUint(got.Name, 10, 32); err == nil {
			v.Bits, v.Unknown = tag, got.Value.([]byte)
		}
		for _, arm := range t.Members {
			if arm.Name == got.Name {
				v.Bits, items = uint64(arm.Number), 1
			}
		}
	case dynamic.Enum:
		v.Bits = uint64(got.Number)
	case string:
		v.Text = got
	case bool:
		v.Bits = uint64(bit(got))
	case float32:
		v.Bits = uint64(math.Float32bits(got))
	case float64:
		v.Bits = math.Float64bits(got)
	case int8, int16, int32, int64:
		v.Bits = uint64(reflect.ValueOf(got).Int())
	default:
		v.Bits = reflect.ValueOf(got).Uint()
	}
	return v, items
}
