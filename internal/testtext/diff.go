// Package testtext compares values and reads archives of files, for tests. The libraries that
// do this would be in go.mod, and so would raise every consumer's versions of them.
package testtext

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// Diff returns "" for values that are deeply equal, and otherwise the lines where they differ, with - for want and + for got.
func Diff(want, got any) string {
	if reflect.DeepEqual(want, got) {
		return ""
	}
	a, b, first := lines(want), lines(got), 1
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b, first = a[1:], b[1:], first+1
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a)+len(b) == 0 {
		return fmt.Sprintf("- %#v\n+ %#v\n", want, got)
	}
	return fmt.Sprintf("from line %d:\n%s%s", first, marked("-", a), marked("+", b))
}

func lines(value any) []string {
	text, ok := value.(string)
	if !ok {
		// What JSON cannot show is printed in Go's syntax, by Diff.
		data, _ := json.MarshalIndent(value, "", "  ")
		text = string(data)
	}
	return strings.Split(text, "\n")
}

func marked(mark string, lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		fmt.Fprintln(&out, mark, line)
	}
	return out.String()
}
