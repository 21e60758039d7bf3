package compat

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/shape"
	"github.com/rules-rho/rules_rho/rho/internal/wire/outline"
)

// checkAdapted judges a program of the current schema with a node of the old one. It has no rules of its own: it
// gives both descriptions to the code that a channel's host runs, and finds each difference's place in the schema.
func checkAdapted(report *diag.Reporter, baseline string, old *descriptor.Descriptor, current *model.Schema) {
	file := diag.WholeFile(baseline)
	layouts, err := old.Layouts()
	if err != nil {
		report.Errorf(file, "cannot read this descriptor: %v", err)
		return
	}
	node, nodeErr := shape.Parse(outline.DescribeSchema(layouts, outline.Program))
	program, programErr := shape.Parse(outline.DescribeSchema(current, outline.Program))
	if err := cmp.Or(nodeErr, programErr); err != nil {
		report.Errorf(file, "a host could not compare these layouts: %v", err)
		return
	}
	// A change to a type is reported once, however many messages hold it.
	type change struct {
		at             diag.Span
		label, problem string
	}
	reported, places := map[change]bool{}, placesOf(current)
	for _, verdict := range shape.Compare(program, node, true) {
		if verdict.Status == shape.OnlyOnNode {
			report.Warnf(file, "%s, with the id %s, is only on the node, so the edge can no longer use it; to rename it, keep its id with @id",
				verdict.Name, idText(verdict.ID))
		}
		for _, d := range verdict.Differences {
			at := cmp.Or(places[[2]string{d.Holder, d.Member}], places[[2]string{d.Holder}], file)
			key := change{at, d.Path[strings.LastIndexByte(d.Path, '.')+1:], d.Problem}
			if reported[key] {
				continue
			}
			reported[key] = true
			text := fmt.Sprintf("with a node of %s, %v", baseline, d)
			if d.Partial {
				report.Warnf(at, "%s", text)
			} else {
				report.Errorf(at, "%s; %s", text, cmp.Or(d.Remedy, "make the change in a new version, beside this one"))
			}
		}
	}
}

// placesOf finds a declaration by its full name, and a member by that and its own.
func placesOf(s *model.Schema) map[[2]string]diag.Span {
	places := map[[2]string]diag.Span{}
	add := func(d *model.Declaration, members []*model.Field) {
		places[[2]string{d.FullName()}] = d.Span
		for _, member := range members {
			places[[2]string{d.FullName(), member.Name}] = member.Span
		}
	}
	for _, n := range s.Namespaces {
		for _, message := range n.Messages {
			add(&message.Declaration, message.Fields)
		}
		for _, union := range n.Unions {
			add(&union.Declaration, union.Arms)
		}
		for _, rpc := range n.RPCs {
			add(&rpc.Declaration, nil)
		}
	}
	return places
}
