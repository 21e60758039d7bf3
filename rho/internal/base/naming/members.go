package naming

// Spelling is a name as one target writes it. Members of two versions of a type are the same if they share one.
type Spelling struct{ Target, Text string }

// MemberSpellings is for a field or an arm. It leaves out C and Rho, which take the name as it is.
func MemberSpellings(name string) []Spelling {
	return []Spelling{{"Go", GoExported(name)}, {"JSON", Snake(name)}}
}

// ValueSpellings is for an enum value or a flag. It leaves out Go, which takes the name as it is.
func ValueSpellings(name string) (spellings []Spelling) {
	for _, constant := range EnumConstants("", name) {
		spellings = append(spellings, Spelling{"C", constant})
	}
	return spellings
}
