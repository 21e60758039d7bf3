package dynamic

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// placedError is a cause and the way to it, such as "Path.points[3].x". The way is built only on failure.
type placedError struct {
	place string
	cause error
}

func (e placedError) Error() string { return e.place + ": " + e.cause.Error() }

func (e placedError) Unwrap() error { return e.cause }

// within puts a step before an error's place. It returns nil for nil.
func within(step string, err error) error {
	switch err := err.(type) { //nolint:errorlint // Only an error that nothing has wrapped yet has a place to extend.
	case nil:
		return nil
	case placedError:
		return placedError{step + err.place, err.cause}
	default:
		return placedError{step, err}
	}
}

func index(i int) string { return "[" + strconv.Itoa(i) + "]" }

var pathStep = regexp.MustCompile(`^(?:\.\w+|\[[0-9]+\])`)

// visit calls do with the type and bytes at the end of a path such as ".points[3].x".
// If choose is set, a union on the way takes the arm named, provided that do succeeds.
func visit(t schema.Type, wire []byte, path string, choose bool, do func(schema.Type, []byte) error) error {
	if path == "" {
		return do(t, wire[:t.WireSize()])
	}
	if option, ok := t.(schema.Optional); ok {
		return visitOption(option, wire, path, choose, do)
	}
	step := pathStep.FindString(path)
	if step == "" {
		return fmt.Errorf("cannot follow %q; a path reads like \"points[3].x\"", strings.TrimPrefix(path, "."))
	}
	descend := func(t schema.Type, wire []byte) error {
		return within(step, visit(t, wire, path[len(step):], choose, do))
	}
	if s := itemsOf(t, wire); s.elem != nil && step[0] == '[' {
		i, err := strconv.Atoi(step[1 : len(step)-1])
		if err != nil || i >= s.count {
			return fmt.Errorf("there is no item %s among its %d", step, s.count)
		}
		return descend(s.elem, s.at(wire, i))
	}
	member, err := memberOf(t, strings.TrimPrefix(step, "."))
	if err != nil {
		return err
	}
	union, isUnion := t.(*schema.Union)
	if !isUnion || armOf(union, wire) == member {
		return descend(member.Type, wire[member.Offset:])
	}
	if !choose {
		return fmt.Errorf("the union does not hold the arm %q", member.Name)
	}
	value := layout.Defaults(member.Type)
	if err := descend(member.Type, value); err != nil {
		return err
	}
	clear(wire[:union.WireSize()])
	store(wire[:schema.TagSize], uint64(member.Tag))
	copy(wire[member.Offset:], value)
	return nil
}

// visitOption goes through an option to what it holds. If choose is set, an absent one becomes present with its defaults.
func visitOption(t schema.Optional, wire []byte, path string, choose bool, do func(schema.Type, []byte) error) error {
	if wire[0] != 0 {
		return visit(t.Elem, wire[schema.PresenceSize:], path, choose, do)
	}
	if !choose {
		return errors.New("it is absent")
	}
	value := layout.Defaults(t.Elem)
	if err := visit(t.Elem, value, path, choose, do); err != nil {
		return err
	}
	wire[0] = 1
	copy(wire[schema.PresenceSize:], value)
	return nil
}

// memberOf finds a field or an arm by its name in the schema or in JSON.
func memberOf(t schema.Type, name string) (*schema.Field, error) {
	members := model.Members(t)
	for _, member := range members {
		if member.Name == name || member.JSONName == name {
			return member, nil
		}
	}
	return nil, fmt.Errorf("%s has no %q%s", t, name, didYouMean(name, namesOf(members)))
}

func namesOf(members []*schema.Field) (names []string) {
	for _, member := range members {
		names = append(names, member.Name)
	}
	return names
}

// didYouMean returns a question that offers the nearest of the known names, or "".
func didYouMean(name string, known []string) string {
	return diag.DidYouMean(diag.Closest(name, slices.Values(known)))
}
