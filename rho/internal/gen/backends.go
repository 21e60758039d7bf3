// Package gen lists the back ends and runs them, for the command and for Bazel alike.
package gen

import (
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/gen/c"
	"github.com/rules-rho/rules_rho/rho/internal/gen/golang"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/backend"
	"github.com/rules-rho/rules_rho/rho/internal/gen/markdown"
	"github.com/rules-rho/rules_rho/rho/internal/gen/python"
	"github.com/rules-rho/rules_rho/rho/internal/gen/rho"
	"github.com/rules-rho/rules_rho/rho/internal/gen/typescript"
	"github.com/rules-rho/rules_rho/rho/internal/gen/wireshark"
)

// BackEnds lists every back end. The first is the command's default.
var BackEnds = []*backend.BackEnd{
	c.BackEnd,
	golang.BackEnd,
	rho.BackEnd,
	python.BackEnd,
	typescript.BackEnd,
	wireshark.BackEnd,
	markdown.BackEnd,
}

// Targets returns the names of the back ends.
func Targets() (names []string) {
	for _, b := range BackEnds {
		names = append(names, b.Name)
	}
	return names
}

// Find returns the back end of a name.
func Find(target string) (*backend.BackEnd, error) {
	i := slices.Index(Targets(), target)
	if i < 0 {
		return nil, fmt.Errorf("there is no back end for %q", target)
	}
	return BackEnds[i], nil
}
