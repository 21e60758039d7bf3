package schema

import (
	"fmt"
	"maps"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
	"github.com/rules-rho/rules_rho/rho/internal/front/load"
)

// Open is [Loader.Open] with RHOPATH as the search path.
func Open(pathsOrNames ...string) (*Schema, error) {
	return Loader{SearchPath: EnvSearchPath()}.Open(pathsOrNames...)
}

// Open is Load that also takes names: a namespace such as "telemetry.v1", or a
// module such as "telemetry". A name stands for the files that declare it in the
// first place that has any: the current folder, each folder of SearchPath with
// all that is under it, and last the folders under the current one.
//
// A folder that holds schemas wins over a name that is spelt the same.
func (l Loader) Open(pathsOrNames ...string) (*Schema, error) {
	// Mistakes in files that are passed over are of no concern, and Load reports the rest.
	set := load.NewSet(l.FS, l.searchPath, &diag.Reporter{})
	var paths []string
	for _, wanted := range pathsOrNames {
		if !schemaName().MatchString(wanted) || strings.HasSuffix(wanted, ".rho") || len(schemasUnder(set, wanted)) > 0 {
			paths = append(paths, wanted)
			continue
		}
		found, err := l.search(set, wanted)
		if err != nil {
			return nil, err
		}
		paths = append(paths, found...)
	}
	return l.Load(paths...)
}

// schemaName takes a twentieth of a short run to compile, so it waits until it is needed.
var schemaName = startup.Regexp(`^[\pL\pN_]+(\.[\pL\pN_]+)*$`)

func (l Loader) search(set *load.Set, name string) ([]string, error) {
	declaring := map[string][]string{}
	look := func(files []*load.File) bool {
		for _, file := range files {
			for _, declared := range []string{file.Namespace(), file.Module()} {
				declaring[declared] = append(declaring[declared], file.Source.Path)
			}
		}
		return len(declaring[name]) > 0
	}
	found := look(set.Within("."))
	for _, folder := range l.SearchPath {
		found = found || look(schemasUnder(set, folder))
	}
	if found || look(schemasUnder(set, ".")) {
		return declaring[name], nil
	}
	places := "the current folder, and the search path (RHOPATH) is empty"
	if len(l.SearchPath) > 0 {
		places = "the current folder or in " + strings.Join(l.SearchPath, ", ")
	}
	delete(declaring, "")
	return nil, Diagnostics{{Message: fmt.Sprintf("no schema has the namespace or module %q in %s%s",
		name, places, diag.DidYouMean(diag.Closest(name, maps.Keys(declaring))))}}
}

func schemasUnder(set *load.Set, folder string) (files []*load.File) {
	set.Walk(folder, func(file *load.File) { files = append(files, file) })
	return files
}
