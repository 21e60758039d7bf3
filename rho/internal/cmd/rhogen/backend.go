package main

import (
	"fmt"

	"github.com/rules-rho/rules_rho/rho/internal/plan"
)

func backEnd(target string, _ *plan.Library, _ []*plan.Library) ([]plan.Output, error) {
	return nil, fmt.Errorf("there is no back end for %q", target)
}
