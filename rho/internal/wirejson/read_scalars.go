package wirejson

import (
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"
)

func (r *rhoReader) scalar(s *rhoShape, token json.Token, wire []byte) error {
	switch s.kind {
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
		return rhoTextError(r.place(), text, s.size)
	case rhoFloat:
		return r.float(s, token, wire)
	}
	return r.integer(s, token, wire)
}

func (r *rhoReader) integer(s *rhoShape, token json.Token, wire []byte) error {
	digits, quoted := token.(string)
	number, unquoted := token.(json.Number)
	switch {
	case quoted && s.members != nil:
		for _, value := range s.members {
			if value.name == digits {
				rhoStore(wire, uint64(value.number))
				return nil
			}
		}
		return r.errorf("%s is not a value of %s", rhoDescribe(token), s.name)
	case unquoted:
		digits = string(number)
		// Some languages write every number with a fraction.
		if whole, fraction, _ := strings.Cut(digits, "."); strings.Trim(fraction, "0") == "" {
			digits = whole
		}
	case !quoted || s.size < 8:
		return r.mismatch("an integer", token)
	}
	signed, err := strconv.ParseInt(digits, 10, 8*s.size)
	bits := uint64(signed)
	if errors.Is(err, strconv.ErrSyntax) {
		return r.mismatch("an integer", token)
	} else if s.kind == rhoUnsigned && digits != "-0" {
		bits, err = strconv.ParseUint(digits, 10, 8*s.size)
	}
	if err != nil {
		return r.errorf("%s is out of range for %s", rhoDescribe(token), s.name)
	}
	rhoStore(wire, bits)
	return nil
}

func (r *rhoReader) float(s *rhoShape, token json.Token, wire []byte) (err error) {
	var value float64
	switch number, isNumber := token.(json.Number); {
	case token == "NaN" && s.size == 4:
		// The quiet NaN that C has; Go's own carries a payload.
		rhoStore(wire, 0x7FC00000)
		return nil
	case token == "NaN":
		rhoStore(wire, 0x7FF8000000000000)
		return nil
	case token == "Infinity":
		value = math.Inf(1)
	case token == "-Infinity":
		value = math.Inf(-1)
	case !isNumber:
		return r.mismatch(`a number, "NaN", "Infinity" or "-Infinity"`, token)
	default:
		if value, err = strconv.ParseFloat(string(number), 8*s.size); err != nil {
			return r.errorf("%s is out of range for %s", rhoDescribe(token), s.name)
		}
	}
	if s.size == 4 {
		rhoStore(wire, uint64(math.Float32bits(float32(value))))
	} else {
		rhoStore(wire, math.Float64bits(value))
	}
	return nil
}
