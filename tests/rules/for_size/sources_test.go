package forsize_test

import (
	"os"
	"strings"
	"testing"
)

func TestOptimizeReachesTheGenerator(t *testing.T) {
	for library, tables := range map[string]bool{"inner_c": true, "middle_c": false, "bare_c": true} {
		source, err := os.ReadFile(library + "/protocol.c")
		if err != nil || strings.Contains(string(source), "rho_table_for_") != tables {
			t.Errorf("%s should have tables: %v; the error is %v", library, tables, err)
		}
	}
}
