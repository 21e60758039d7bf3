package golang

import (
	"flag"
	"go/format"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
)

var update = flag.Bool("update", false, "write the shared runtime's packages")

// sharedSource returns a package of the runtime: the support code of some groups, under the names that it exports.
func sharedSource(t *testing.T, packageName string, ofRPCs bool) []byte {
	g := &generator{imports: map[string]string{}, supports: map[string]bool{}}
	for _, group := range supportGroups {
		g.supports[group.name] = ofRPCs != slices.Contains([]string{jsonSupport, codecSupport, flagsSupport, rangesSupport, numbersSupport}, group.name)
	}
	files, err := g.supportCode()
	if err != nil {
		t.Fatal(err)
	}
	code := regexp.MustCompile(`\brho[A-Z]\w*`).ReplaceAllFunc(slices.Concat(files...), func(name []byte) []byte {
		switch home, exported := sharedName(string(name)); home {
		case "":
			return name
		case packageName:
			return []byte(exported)
		default:
			g.imports[sharedFolder+home] = ""
			return []byte(home + "." + exported)
		}
	})
	out := newPrinter()
	out.Comment(emit.Banner)
	out.Blank()
	out.Linef("package %s", packageName)
	g.printImports(out)
	if code, err = format.Source(append(out.Bytes(), code...)); err != nil {
		t.Fatal(err)
	}
	return code
}

func TestTheSharedRuntimeIsTheSupportCode(t *testing.T) {
	for packageName, ofRPCs := range map[string]bool{"rhocodec": false, "rhorpc": true} {
		path, want := "../../../goruntime/"+packageName+"/support.go", sharedSource(t, packageName, ofRPCs)
		if *update {
			if err := os.WriteFile(path, want, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != string(want) {
			t.Errorf("%s is stale; run go test ./rho/internal/gen/golang -update: %v", path, err)
		}
	}
}
