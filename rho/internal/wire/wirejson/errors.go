package wirejson

import (
	"fmt"
	"strings"
)

// The causes of failure, for errors.Is. An error's text also names the message and field.
const (
	ErrShortInput rhoError = "the input is too short"
	ErrVersion    rhoError = "wrong version byte"
	ErrCount      rhoError = "too many items"
	ErrTag        rhoError = "unknown union tag"
	ErrText       rhoError = "the text does not fit"
	ErrJSON       rhoError = "the JSON does not fit the schema"
)

// rhoShortAndWrongVersion is both causes, as when a smaller message of another version is read.
const rhoShortAndWrongVersion = ErrShortInput + ", with the " + ErrVersion

// rhoError is a place and then a cause. As a constant it takes no allocation.
type rhoError string

func (e rhoError) Error() string { return string(e) }

// RhoError marks the errors of every generated package, so that each matches the causes of all.
func (rhoError) RhoError() {}

func (e rhoError) Is(target error) bool {
	_, generated := target.(interface{ RhoError() })
	if !generated {
		return false
	}
	cause := target.Error()
	return strings.HasSuffix(string(e), cause) || cause == string(ErrShortInput) && strings.HasSuffix(string(e), string(rhoShortAndWrongVersion))
}

// rhoTextError returns why text cannot go in a string of that length, or nil.
func rhoTextError(place, text string, length int) error {
	if len(text) > length {
		return fmt.Errorf("%s: %w: it has %d bytes, and there is room for %d", place, ErrText, len(text), length)
	}
	if strings.IndexByte(text, 0) >= 0 {
		return fmt.Errorf("%s: %w: it holds a zero byte", place, ErrText)
	}
	return nil
}
