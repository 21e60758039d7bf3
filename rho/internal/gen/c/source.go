package c

import (
	"bytes"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// codec prints the functions of protocol.c. A static one is printed when it is
// first called, ahead of its caller, so none is unused and none needs a prototype.
type codec struct {
	*names
	// printed holds the finished functions.
	printed emit.Spool
	defined map[string]bool
	called  map[string]bool
	// spare holds the printers of finished functions, for the next ones to use.
	spare []*emit.Printer
}

func source(n *names) []byte {
	c := &codec{names: n, defined: map[string]bool{}, called: map[string]bool{}}
	var tables *tabulator
	if settingsOf(n.Library).tables {
		tables = newTabulator(c)
	}
	for _, message := range n.Messages {
		if tables != nil {
			tables.defineSerialize(message)
			tables.defineDeserialize(message)
		} else {
			c.defineSerialize(message)
			c.defineDeserialize(message)
		}
		if hasDefaults(message) {
			c.defineInit(message)
		}
		if hasRanges(message) {
			for _, kind := range verdicts {
				validator{c, kind}.defineFor(message)
			}
		}
	}

	out := newFile()
	// The helpers come before the header, whose names could otherwise shadow their locals.
	out.Linef("#include <stddef.h>\n#include <stdint.h>")
	out.Blank()
	for _, helper := range helpers {
		if c.called[helper] {
			printSupport(out, helper)
		}
	}
	if tables != nil {
		tables.printWalker(out)
	}
	out.Linef(`#include "protocol.h"`)
	out.Blank()
	n.allowDeprecated(out)
	for _, enum := range n.Enums {
		defineNameFunction(out, n.enumOf(enum))
	}
	for _, union := range n.Unions {
		defineNameFunction(out, n.tagsOf(union))
	}
	end := newPrinter()
	n.endAllowDeprecated(end)
	return c.printed.Between(out.Trimmed(), bytes.TrimSuffix(end.Bytes(), []byte("\n")))
}

// helper returns the name of a function in the support files, and has it printed.
func (c *codec) helper(name string) string {
	c.called[name] = true
	return "rho_" + name
}

// define prints a function after any that its body defines.
func (c *codec) define(signature string, body func(out *emit.Printer)) {
	if len(c.spare) == 0 {
		c.spare = append(c.spare, newPrinter())
	}
	out := c.spare[len(c.spare)-1]
	c.spare = c.spare[:len(c.spare)-1]
	out.Linef("\n%s", signature)
	out.Openf("{")
	body(out)
	out.Closef("}")
	c.printed.Add(out.Bytes())
	out.Reset()
	c.spare = append(c.spare, out)
}

// static returns the name of a static function for a type, and defines it on first use.
func (c *codec) static(result, verb string, t model.Named, parameters string, body func(out *emit.Printer)) string {
	name := "rho_" + verb + "_" + c.typeName(t)
	if !c.defined[name] {
		c.defined[name] = true
		c.define("static "+result+name+"("+parameters+")", body)
	}
	return name
}

func (c *codec) defineSerialize(message *model.Message) {
	c.define(c.serializeSignature(message), func(out *emit.Printer) {
		size, put := c.wireSize(message), c.putFunction(message)
		out.Linef("if (message == NULL || out == NULL || capacity < %s) return 0;", size)
		if layout.Of(message).Varies {
			out.Linef("return %s(message, out) ? %s : 0;", put, size)
		} else {
			out.Linef("%s(message, out);", put)
			out.Linef("return %s;", size)
		}
	})
}

func (c *codec) defineDeserialize(message *model.Message) {
	c.define(c.deserializeSignature(message), func(out *emit.Printer) {
		out.Linef("if (in == NULL || message == NULL || length < %s) return false;", c.minSize(message))
		if l := layout.Of(message); len(l.Extensions) > 0 {
			out.Linef("if (!%s(in, length)) return false;", c.checkFunction(message))
			out.Linef("%s(in, length, message);", c.getFunction(message))
		} else {
			c.checkCall(out, value{}, l)
			out.Linef("%s(in, message);", c.getFunction(message))
		}
		out.Linef("return true;")
	})
}
