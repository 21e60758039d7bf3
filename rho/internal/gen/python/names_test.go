package python

import (
	"regexp"
	"testing"
)

// A schema's types and constants share the module with support, and would hide a builtin or an import of the same name.
func TestSupportUsesNoCapitalisedNameThatASchemaCanHave(t *testing.T) {
	notCode := regexp.MustCompile(`(?s)""".*?"""|"[^"\n]*"|'[^'\n]*'|#[^\n]*|\.\w+|\w*WIRE_SIZE:`)
	capitalised, seen := regexp.MustCompile(`\b[A-Z]\w*`), 0
	for name, module := range supportModules() {
		for _, word := range capitalised.FindAllString(notCode.ReplaceAllString(module.code, " "), -1) {
			if seen++; !moduleWords[word] {
				t.Errorf("support/%s.py uses %s; add it to moduleWords", name, word)
			}
		}
	}
	if seen == 0 {
		t.Error("support has no such names at all")
	}
}
