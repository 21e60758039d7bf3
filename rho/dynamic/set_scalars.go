package dynamic

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/schema"
)

func putScalar(t schema.Scalar, wire []byte, value any) error {
	given := reflect.ValueOf(value)
	switch {
	case t == schema.Bool && given.Kind() == reflect.Bool:
		if given.Bool() {
			wire[0] = 1
		}
		return nil
	case t == schema.Bool || !given.CanInt() && !given.CanUint() && !given.CanFloat():
		return mismatch(t, value)
	case t.IsFloat():
		return putFloat(t, wire, given)
	}
	return putInteger(t, wire, given)
}

func putFloat(t schema.Scalar, wire []byte, given reflect.Value) error {
	// A float32 stays one, as widening it would change a signalling NaN.
	if t == schema.F32 && given.Kind() == reflect.Float32 {
		store(wire, uint64(math.Float32bits(given.Convert(reflect.TypeFor[float32]()).Interface().(float32))))
		return nil
	}
	wide := given.Convert(reflect.TypeFor[float64]()).Float()
	switch narrow := float32(wide); {
	case t == schema.F64:
		store(wire, math.Float64bits(wide))
	case math.IsInf(float64(narrow), 0) && !math.IsInf(wide, 0):
		return fmt.Errorf("%v is out of range for %s", given, t)
	default:
		store(wire, uint64(math.Float32bits(narrow)))
	}
	return nil
}

func putInteger(t schema.Scalar, wire []byte, given reflect.Value) error {
	var number big.Int
	switch {
	case given.CanInt():
		number.SetInt64(given.Int())
	case given.CanUint():
		number.SetUint64(given.Uint())
	case given.Float() != math.Trunc(given.Float()) || math.IsInf(given.Float(), 0):
		return fmt.Errorf("expected an integer, found %v", given)
	default:
		big.NewFloat(given.Float()).Int(&number)
	}
	unused := 64 - 8*len(wire)
	switch {
	case t.IsSigned() && number.IsInt64() && number.Int64()<<unused>>unused == number.Int64():
		store(wire, uint64(number.Int64()))
	case !t.IsSigned() && number.IsUint64() && number.BitLen() <= 8*len(wire):
		store(wire, number.Uint64())
	default:
		return fmt.Errorf("%v is out of range for %s", given, t)
	}
	return nil
}

func putEnum(t *schema.Enum, wire []byte, value any) error {
	switch given := value.(type) {
	case Enum:
		if given.Type != t {
			return mismatch(t, value)
		}
		if value = given.Number; t.Scalar() == schema.U64 {
			value = uint64(given.Number)
		}
	case string:
		if t.Flags {
			return putNames(t, wire, strings.Split(given, "|")...)
		}
		return putNames(t, wire, given)
	case []string:
		if t.Flags {
			return putNames(t, wire, given...)
		}
	}
	return putScalar(t.Scalar(), wire, value)
}

// putNames writes the values of those names, joined. Flags also take a number among them, as their text has.
func putNames(t *schema.Enum, wire []byte, names ...string) error {
	var joined uint64
	for _, name := range names {
		if t.Flags {
			name = strings.TrimSpace(name)
		}
		if i := slices.IndexFunc(t.Values, func(value *schema.EnumValue) bool { return value.Name == name }); i >= 0 {
			joined |= uint64(t.Values[i].Number)
		} else if bits, err := strconv.ParseUint(name, 0, 8*len(wire)); err == nil && t.Flags {
			joined |= bits
		} else {
			var known []string
			for _, value := range t.Values {
				known = append(known, value.Name)
			}
			return fmt.Errorf("%q is not a value of %s%s", name, t, didYouMean(name, known))
		}
	}
	store(wire, joined)
	return nil
}
