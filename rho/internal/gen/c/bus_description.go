package c

import (
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
)

// declareDescription puts the library's part in front of those included so far. It is static data
// in the header, so that only a file which defines a channel holds it, whatever the linker's flags.
func (n *names) declareDescription(out *emit.Printer) {
	schema := outline.Describe(n.Declarations, outline.Full)
	if len(schema) == 0 {
		return
	}
	table := outline.Describe(n.Declarations, outline.Table)
	guard, hash := n.guard(schema, table), strings.ToLower(fingerprint(schema, table))
	printRuntimeHeader(out, "description")
	openGuard(out, guard)
	declarePart(out, "rho_schema_for_"+hash, "RHO_VALUE_OF_SCHEMAS", schema)
	declarePart(out, "rho_hashes_for_"+hash, "RHO_VALUE_OF_TABLES", table)
	closeGuard(out, guard)
	out.Blank()
}

func declarePart(out *emit.Printer, name, list string, part []byte) {
	const bytesInALine = 32
	out.Openf("RHO_IF_USED(__attribute__((__unused__)) static const uint8_t %s_bytes[] RHO_VALUE_OF_IN_FLASH = {", name)
	var line []byte
	for i, value := range part {
		line = append(strconv.AppendUint(line, uint64(value), 10), ',')
		if (i+1)%bytesInALine == 0 || i+1 == len(part) {
			out.Linef("%s", line)
			line = line[:0]
		}
	}
	out.Closef("};")
	out.Linef("__attribute__((__unused__)) static const rho_part_for_description %[1]s = {%[1]s_bytes, sizeof %[1]s_bytes, %[2]s};)", name, list)
	redefine(out, list, "(&"+name+")")
	out.Blank()
}

func redefine(out *emit.Printer, macro, value string) {
	out.Linef("#undef %[1]s\n#define %[1]s %[2]s", macro, value)
}
