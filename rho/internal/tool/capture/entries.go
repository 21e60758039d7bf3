package capture

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// maxEntries bounds a schema's files, and its ids. An entry of three bytes in a label takes ten times that in memory.
const maxEntries = 1 << 16

var errTooManyEntries = fmt.Errorf("a capture holds at most %d files, and as many ids, for one schema", maxEntries)

// entries is a JSON array of at most maxEntries, which stops reading at the first one too many.
type entries[T any] []T

func (e *entries[T]) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		return json.Unmarshal(text, (*[]T)(e))
	}
	in := json.NewDecoder(bytes.NewReader(text))
	_, _ = in.Token() // That is the bracket.
	for *e = nil; in.More(); {
		var entry T
		if len(*e) == maxEntries {
			return errTooManyEntries
		} else if err := in.Decode(&entry); err != nil {
			return err
		}
		*e = append(*e, entry)
	}
	return nil
}
