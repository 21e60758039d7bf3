package wirejson

import (
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"
)

func (r *rhoReader) scalar(s *rhoShape, token json.Token, wire []byte) error {
	switch s.Kind {
	case rhoFlag:
		if token == true {
			wire[0] = 1
		} else if token != false {
			return r.mismatch("true or false", token)
		}
		return nil
	case rhoText:
		text, ok := token.(string)
		if !ok {
			return r.mismatch("a string", token)
		}
		copy(wire, text)
		return rhoTextError(r.place(), text, s.Size)
	case rhoFloat:
		return r.float(s, token, wire)
	case rhoMasks:
		if token == json.Delim('[') {
			return r.masks(s, wire)
		}
	}
	return r.integer(s, token, wire)
}

// masks reads the rest of an array of the names of flags.
func (r *rhoReader) masks(s *rhoShape, wire []byte) error {
	for {
		token, err := r.next()
		if err != nil || token == json.Delim(']') {
			return err
		}
		name, quoted := token.(string)
		if !quoted {
			return r.mismatch("the name of a flag", token)
		}
		mask, err := r.named(s, name)
		if err != nil {
			return err
		}
		rhoStore(wire, rhoLoad(wire)|mask)
	}
}

// named returns the value of an enum or flags that has a name.
func (r *rhoReader) named(s *rhoShape, name string) (uint64, error) {
	for _, value := range s.Members {
		if value.Name == name {
			return uint64(value.Number), nil
		}
	}
	advice := s.didYouMean(name)
	if s.Kind == rhoMasks && strings.Contains(name, "|") {
		advice = "; write several flags as an array of names"
	}
	return 0, r.errorf("%s is not a value of %s%s", rhoDescribe(name), s.Name, advice)
}

func (r *rhoReader) integer(s *rhoShape, token json.Token, wire []byte) error {
	digits, quoted := token.(string)
	number, unquoted := token.(json.Number)
	switch {
	case quoted && s.Members != nil && (s.Size < 8 || strings.Trim(digits, "-0123456789") != ""):
		bits, err := r.named(s, digits)
		rhoStore(wire, bits)
		return err
	case unquoted:
		digits = rhoWholeDigits(string(number))
	case !quoted || s.Size < 8:
		return r.mismatch("an integer", token)
	}
	signed, err := strconv.ParseInt(digits, 10, 8*s.Size)
	bits := uint64(signed)
	if errors.Is(err, strconv.ErrSyntax) {
		return r.mismatch("an integer", token)
	} else if s.Kind != rhoSigned && digits != "-0" {
		bits, err = strconv.ParseUint(digits, 10, 8*s.Size)
	}
	if err != nil {
		return r.errorf("%s is out of range for %s", rhoDescribe(token), s.Name)
	}
	rhoStore(wire, bits)
	return nil
}

// rhoWholeDigits writes a whole JSON number such as 1.5e3 in digits alone, and returns "" for any other.
// It works on the text, as a float would round above 2^53.
func rhoWholeDigits(number string) string {
	if !strings.ContainsAny(number, ".eE") {
		return number
	}
	mantissa, exponentText, _ := strings.Cut(strings.ToLower(number), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	significant := strings.TrimRight(whole+fraction, "0")
	if significant == "" || significant == "-" {
		return "0"
	}
	// A missing exponent gives 0, and a huge one the nearest that fits.
	exponent, _ := strconv.ParseInt(exponentText, 10, 48)
	zeros := exponent + int64(len(whole)-len(significant))
	if zeros < 0 {
		return ""
	}
	// With this many zeros, a number is already out of every range.
	const mostZeros = 20
	return significant + strings.Repeat("0", int(min(zeros, mostZeros)))
}

func (r *rhoReader) float(s *rhoShape, token json.Token, wire []byte) (err error) {
	var value float64
	switch number, isNumber := token.(json.Number); {
	case token == "NaN":
		value = math.NaN()
	case token == "Infinity":
		value = math.Inf(1)
	case token == "-Infinity":
		value = math.Inf(-1)
	case !isNumber:
		return r.mismatch(`a number, "NaN", "Infinity" or "-Infinity"`, token)
	default:
		if value, err = strconv.ParseFloat(string(number), 8*s.Size); err != nil {
			return r.errorf("%s is out of range for %s", rhoDescribe(token), s.Name)
		}
	}
	rhoStoreFloat(wire, value)
	return nil
}

// rhoStoreFloat gives a NaN the bits that it has in C; Go's own carries a payload.
func rhoStoreFloat(wire []byte, value float64) {
	switch {
	case math.IsNaN(value) && len(wire) == 4:
		rhoStore(wire, 0x7FC00000)
	case math.IsNaN(value):
		rhoStore(wire, 0x7FF8000000000000)
	case len(wire) == 4:
		rhoStore(wire, uint64(math.Float32bits(float32(value))))
	default:
		rhoStore(wire, math.Float64bits(value))
	}
}
