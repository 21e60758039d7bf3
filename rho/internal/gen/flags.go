package gen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/backend"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Flags gives the values of the back ends' options, by flag and then by namespace. The namespace "" serves those not named.
type Flags map[string]map[string]string

func (f Flags) checkNamespaces(s *model.Schema) error {
	for _, b := range BackEnds {
		for _, option := range b.Options {
			unused := maps.Clone(f[option.Flag])
			delete(unused, "")
			for _, namespace := range s.Namespaces {
				delete(unused, namespace.Name)
			}
			if len(unused) > 0 {
				return fmt.Errorf("a %s %s is given for %q, which is no namespace of the schema",
					b.Language, option.Attribute, slices.Min(slices.Collect(maps.Keys(unused))))
			}
		}
	}
	return nil
}

func (f Flags) configure(b *backend.BackEnd, libraries []*plan.Library) {
	for _, library := range libraries {
		options := map[string]string{}
		for _, option := range b.Options {
			value, named := f[option.Flag][library.Namespace().Name]
			if !named {
				value = cmp.Or(f[option.Flag][""], option.Default)
			}
			options[option.Attribute] = value
		}
		b.Apply(library, options)
	}
}
