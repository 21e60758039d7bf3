package crosslang_test

import (
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"testing"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/schema"
)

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
		m.set("", trial.message, trial.before)
		write, read := m.MarshalBinary, m.UnmarshalBinary
		if trial.isJSON {
			write, read = m.MarshalJSON, m.UnmarshalJSON
		}
		first, err := write()
		must(err)
		accepted := read(trial.input) == nil
		wire, err := m.MarshalBinary()
		must(err)
		answers = append(answers, fmt.Sprintf(" x%x %x%s x%x", first, bit(accepted), words(trial.message, m.get("", trial.message)), wire))
	}
	return answers
}

type dynamicMessage struct {
	*dynamic.Message
	must func(error)
}

func itemPath(path string, t *rs.Type, v rs.Value, i int) string {
	switch {
	case t.Kind == rs.Union:
		return path + "." + t.Arm(v.Bits).Name
	case t.Kind != rs.Message:
		return fmt.Sprintf("%s[%d]", path, i)
	case path == "":
		return t.Members[i].Name
	}
	return path + "." + t.Members[i].Name
}

// set goes by paths, as far as a list or a union.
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
	switch got := got.(type) {
	case []any:
		items = len(got)
	case dynamic.Arm:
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
