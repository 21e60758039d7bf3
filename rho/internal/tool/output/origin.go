package output

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
)

// These lines of generated code tell its namespace, in every release.
var (
	cVersion  = startup.Regexp(`(?m)^#define (\w+)_SCHEMA_VERSION `)
	rhoModule = startup.Regexp(`(?m)^module ([\w.]+)`)
	document  = startup.Regexp(`(?m)^# <a id="namespace\.([\w.]+)"`)
	goType    = startup.Regexp(`(?m)^// \w+ is the (?:message|union) ((?:\w+\.)*)\w+\.`)
	goVersion = startup.Regexp(`(?m)^const SchemaVersion = (\d+)`)
	goPackage = startup.Regexp(`(?m)^package \w+`)

	versionSuffix = startup.Regexp(`_V\d+$`)
	separators    = strings.NewReplacer("_", "", ".", "", "/", "")
)

// belongsIn reports whether a generated file lies in the folder of its namespace, as
// motor.v1 does in "motor/v1". In any other, it is the output of a run with another
// --out. So is Go whose package differs from that of fresh, a file of this run.
func belongsIn(folder string, content, fresh []byte) bool {
	isFolder := func(namespace string) bool {
		return strings.EqualFold(separators.Replace(namespace), separators.Replace(folder))
	}
	find := func(line *regexp.Regexp) (string, bool) {
		if match := line.FindSubmatch(content); match != nil {
			return string(match[1]), true
		}
		return "", false
	}
	hasItsVersion := func(namespace string) bool {
		version := versionSuffix().FindString(strings.ToUpper(strings.ReplaceAll(namespace, ".", "_")))
		return version == "" || strings.EqualFold(version, "_"+path.Base(folder))
	}
	if !bytes.Equal(goPackage().Find(content), goPackage().Find(fresh)) {
		return false
	}
	for _, line := range []*regexp.Regexp{document(), cVersion(), rhoModule(), goType()} {
		if namespace, ok := find(line); ok {
			return isFolder(namespace) && hasItsVersion(strings.TrimSuffix(namespace, "."))
		}
	}
	// Go names its namespace only in the comment of a type that has none of its own.
	version, ok := find(goVersion())
	return ok && path.Base(folder) == "v"+version
}
