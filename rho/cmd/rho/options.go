package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/gen"
	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/backend"
)

// optionFlags holds what was given for the back ends' options.
type optionFlags []*optionFlag

type optionFlag struct {
	backend.Option
	// An option that renames has values, and any other one value.
	value  string
	values []string
}

// newOptionFlags adds a flag for each wanted option of every back end.
func newOptionFlags(command *cobra.Command, wanted func(backend.Option) bool) (all optionFlags) {
	for _, b := range gen.BackEnds {
		for _, option := range b.Options {
			if !wanted(option) {
				continue
			}
			f := &optionFlag{Option: option}
			switch flags := command.Flags(); {
			case option.Renames:
				flags.StringArrayVar(&f.values, option.Flag, nil, option.Usage)
			case option.Choices != nil:
				choiceFlag(command, flags, &f.value, option.Flag, option.Usage, option.Choices...)
			default:
				flags.StringVar(&f.value, option.Flag, option.Default, option.Usage)
			}
			all = append(all, f)
		}
	}
	return all
}

func (all optionFlags) parse() (gen.Flags, error) {
	parsed := gen.Flags{}
	for _, f := range all {
		parsed[f.Flag] = map[string]string{}
		if !f.Renames {
			if err := f.add(parsed[f.Flag], "", f.value); err != nil {
				return nil, err
			}
		}
		for _, given := range f.values {
			namespace, value, named := strings.Cut(given, "=")
			if !named {
				namespace, value = "", given
			}
			if err := f.add(parsed[f.Flag], namespace, value); err != nil {
				return nil, err
			}
		}
	}
	return parsed, nil
}

func (f *optionFlag) add(byNamespace map[string]string, namespace, value string) error {
	if f.Check != nil {
		if err := f.Check(value); err != nil {
			return usagef("--%s %w", f.Flag, err)
		}
	}
	if earlier, repeated := byNamespace[namespace]; repeated && earlier != value {
		return usagef("--%s gives both %q and %q; write NAMESPACE=%s once for each namespace", f.Flag, earlier, value, strings.ToUpper(f.Attribute))
	}
	byNamespace[namespace] = value
	return nil
}
