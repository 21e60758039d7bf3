package c

import (
	_ "embed"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
)

// headerNames lists what other people's headers define. The file says how.
//
//go:embed taken/headers.txt
var headerNames string

const (
	prefixAdvice  = "rename it, or give C names a prefix, with --c-prefix or the rule's prefix attribute"
	cNameAdvice   = `, or give it another name in C alone, with @c_name("…")`
	respellAdvice = "choose another @c_name"
)

// warnOfTakenNames warns of each name that a usual header has too. It cannot be
// escaped, as programs that never include that header use it as it is.
func (d *declarer) warnOfTakenNames() {
	header := ""
	for line := range strings.Lines(headerNames) {
		if title, ok := strings.CutPrefix(line, "= "); ok {
			header = strings.TrimSpace(title)
		} else if line[0] != '#' {
			for entry := range strings.FieldsSeq(line) {
				d.warnIfTaken(entry, header)
			}
		}
	}
}

func (d *declarer) warnIfTaken(entry, header string) {
	name := entry
	if last := entry[len(entry)-1]; last == ';' || last == ')' {
		name = strings.TrimRight(entry, "();")
	}
	for _, origin := range d.globals.Origins(name) {
		// A macro with parameters replaces a name only where "(" follows, and so meets only another macro.
		if origin.Macro || !strings.HasSuffix(entry, "()") {
			d.warnf(*origin, "%s is %s in C, a name that %s has taken; %s", origin, name, header, d.globalAdvice(*origin))
		}
	}
	if origin, ok := d.members[entry]; ok {
		d.warnf(origin, "%s is %s in C, a name that %s has taken; %s", origin, name, header, d.memberAdvice(origin, name))
	}
}

// globalAdvice offers @c_name where it can stand. It does not reach an arm's tag.
func (d *declarer) globalAdvice(origin naming.Origin) string {
	switch {
	case origin.Kind == "namespace" || origin.Kind == "arm" || d.rpcs[origin.Span]:
		return prefixAdvice
	case d.spelt[origin.Span]:
		return respellAdvice
	}
	return prefixAdvice + cNameAdvice
}

// memberAdvice suggests the JSON key, which as a name changes neither the bytes nor the JSON.
func (d *declarer) memberAdvice(origin naming.Origin, name string) string {
	if d.spelt[origin.Span] {
		return respellAdvice
	}
	if key := naming.Snake(name); key != name && key[0] != '_' {
		return `name it "` + key + `", which changes neither the bytes nor the JSON` + cNameAdvice
	}
	return "rename it, which does not change the bytes" + cNameAdvice
}

// noteCName warns if a name from @c_name could not be used as it is, since whoever wrote it expects that spelling.
func (d *declarer) noteCName(origin naming.Origin, written, name string) {
	if written == "" {
		return
	}
	d.spelt[origin.Span], origin.Programs = true, d.programs
	if !strings.HasSuffix(name, written) {
		d.warnf(origin, "%s is %s in C, since C or generated code has taken %s; %s", origin, name, written, respellAdvice)
	}
}

// warnIfReserved warns of a name that C keeps for compilers. Those that we know one to use are escaped.
func (d *declarer) warnIfReserved(origin naming.Origin, name string) {
	if len(name) > 1 && name[0] == '_' && (name[1] == '_' || 'A' <= name[1] && name[1] <= 'Z') {
		d.warnf(origin, `%s is %s in C, which keeps such names for the compiler and its headers; drop the leading "_"`, origin, name)
	}
}

// warnf warns once of an origin, and only in a library that this run generates.
func (d *declarer) warnf(origin naming.Origin, format string, args ...any) {
	if d.generated[origin.Programs] && !d.warned[origin.Span] {
		d.warned[origin.Span] = true
		d.report.Warnf(origin.Span, format, args...)
	}
}
