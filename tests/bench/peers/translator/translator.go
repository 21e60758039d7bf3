// Package benchtranslator lets the benchmarks translate with no link around it.
package benchtranslator

import (
	"errors"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// ForStream returns what a host's stream would use for a message, given the text of its own schema and of the node's.
func ForStream(programText, nodeText, message string) (*shape.Converter, error) {
	program, programErr := describe(programText)
	node, nodeErr := describe(nodeText)
	if err := errors.Join(programErr, nodeErr); err != nil {
		return nil, err
	}
	pairing, err := shape.Pair(program, node, message, shape.Stream, true)
	if err != nil {
		return nil, err
	}
	return pairing.Message, nil
}

func describe(text string) (*shape.Schema, error) {
	s, err := schema.Loader{FS: fstest.MapFS{"bench.rho": {Data: []byte(text)}}}.Load(".")
	if err != nil {
		return nil, err
	}
	return shape.Parse(outline.DescribeSchema(s, outline.Program))
}
