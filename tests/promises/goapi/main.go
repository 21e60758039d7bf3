// Goapi prints the API of some Go packages as one file of declarations, or says what has broken
// since such a file was printed. It is a module of its own, so that no consumer gets apidiff.
//
//	goapi [-C DIR] [-against FILE] PATTERN...
//
// The file is Go source, which every later toolchain reads. It declares each reachable type of the
// module under its public name, wherever the type lives. So a type may move behind an alias, and
// its fields and methods are still compared, which apidiff alone does only within one package.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
)

func main() {
	log.SetFlags(0)
	dir := flag.String("C", ".", "the module's folder")
	against := flag.String("against", "", "compare with this earlier output, and print what breaks")
	flag.Parse()
	if err := run(*dir, *against, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(dir, against string, patterns []string) error {
	m, err := load(dir, patterns)
	if err != nil {
		return err
	}
	current, err := flatten(m)
	if err != nil {
		return err
	}
	if against == "" {
		_, err := os.Stdout.Write(current)
		return err
	}
	released, err := os.ReadFile(against)
	if err != nil {
		return err
	}
	broken, err := breaks(m.importer, released, current)
	if len(broken) > 0 {
		return fmt.Errorf("programs written for %s would break:\n%s", against, strings.Join(broken, "\n"))
	}
	return err
}
