package naming

import "strings"

// Words is a set of names that a target cannot take.
type Words map[string]bool

// NewWords makes a set from lists of words separated by white space.
func NewWords(lists ...string) Words {
	// Each process makes these sets as it starts, so they are given their size rather than left to grow.
	count := 0
	for _, list := range lists {
		count += strings.Count(list, " ") + strings.Count(list, "\n") + 1
	}
	words := make(Words, count)
	for _, list := range lists {
		for word := range strings.FieldsSeq(list) {
			words[word] = true
		}
	}
	return words
}

// Escape gives a reserved name its trailing "_", and leaves any other alone.
func (w Words) Escape(name string) string {
	if w[name] {
		return name + "_"
	}
	return name
}

// GoKeywords holds Go's keywords, which neither a package's name nor Rho's compiler can take.
var GoKeywords = NewWords(`break case chan const continue default defer else fallthrough for func go goto if import
	interface map package range return select struct switch type var`)
