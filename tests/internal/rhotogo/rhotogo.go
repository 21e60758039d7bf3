// Package rhotogo translates a small subset of the Rho language to Go, so that
// tests can check the types of protocol.rho and run it with no Rho compiler.
//
// It refuses all that it does not know to be valid Rho, and shares no code with the generator.
package rhotogo

import (
	_ "embed"
	"fmt"
	"strings"
)

//go:embed builtins.go.txt
var builtins string

// refusal is how the translator unwinds from the first mistake.
type refusal struct{ error }

// program is the state that the files of a translation share.
type program struct {
	spelling
	sources  map[string]string
	included map[string]bool
	// structs gives the fields of each struct declared so far.
	structs map[string][]string
	// constants keep their prefix in every spelling, as Rho's compiler declares none in Go.
	constants map[string]bool
	out       strings.Builder
}

// Translate returns one Go file, of package main, for the source named entry
// and those that it includes. Each Rho name x, a field's too, is R_x in Go.
// It also fails if the Go would be invalid with the names that Rho's compiler writes.
func Translate(sources map[string]string, entry string) (string, error) {
	constants := map[string]bool{}
	code, err := translate(sources, entry, forTests, constants)
	if err != nil {
		return "", err
	}
	if _, err := translate(sources, entry, asCompiled, constants); err != nil {
		return "", fmt.Errorf("as Rho's compiler spells names: %w", err)
	}
	return code, nil
}

func translate(sources map[string]string, entry string, names spelling, constants map[string]bool) (code string, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	p := &program{spelling: names, sources: sources, included: map[string]bool{}, structs: map[string][]string{}, constants: constants}
	p.out.WriteString(builtins + names.prelude)
	p.include(entry)
	return p.out.String(), checkTypes(p.out.String())
}

func (p *program) include(path string) {
	text, found := p.sources[path]
	if !found {
		panic(refusal{fmt.Errorf("there is no file %q", path)})
	}
	if !p.included[path] {
		p.included[path] = true
		(&parser{program: p, path: path, tokens: scan(path, text)}).file()
	}
}
