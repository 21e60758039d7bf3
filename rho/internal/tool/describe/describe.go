// Package describe shows a schema's layout as tables.
package describe

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// Write gives each message, and then each union, a table of its offsets and sizes.
// A service gets one of its members if it has @edge, an event or a transfer.
func Write(out io.Writer, s *schema.Schema) error {
	// The buffer keeps the first failure for Flush.
	buffered := bufio.NewWriter(out)
	table := tabwriter.NewWriter(buffered, 0, 0, 2, ' ', 0)
	gap := ""
	heading := func(kind string, t schema.Type, id string) {
		fmt.Fprintf(table, "%s%s %s: size %d%s\n  OFFSET\tSIZE\tNAME\tTYPE\n", gap, kind, t, t.WireSize(), id)
		gap = "\n"
	}
	row := func(offset, size int, name string, t any) {
		fmt.Fprintf(table, "  %d\t%d\t%s\t%v\n", offset, size, name, t)
	}
	for _, namespace := range s.Namespaces {
		for _, message := range namespace.Messages {
			heading("message", message, minimumOf(message)+idOf(message)+transferOf(message)+deprecation(message.Deprecated()))
			row(0, schema.VersionSize, "(version)", fmt.Sprint("u8 = ", message.Version()))
			reserved := message.Reserved
			reservedBefore := func(offset int) {
				for ; len(reserved) > 0 && reserved[0].Offset < offset; reserved = reserved[1:] {
					row(reserved[0].Offset, reserved[0].Size, "(reserved)", "zeros")
				}
			}
			for _, field := range message.Fields {
				reservedBefore(field.Offset)
				row(field.Offset, field.Type.WireSize(), field.Name, declarationOf(field))
			}
			reservedBefore(message.WireSize())
		}
		for _, union := range namespace.Unions {
			heading("union", union, deprecation(union.Deprecated()))
			row(0, schema.TagSize, "(tag)", schema.U32)
			for _, arm := range union.Arms {
				row(arm.Offset, arm.Type.WireSize(), arm.Name, declarationOf(arm))
			}
			if union.Reserved > 0 {
				row(schema.TagSize, union.WireSize()-schema.TagSize, "(unknown)", "the bytes of any other tag")
			}
		}
		for _, service := range namespace.Services {
			if !hasPlainCallsOnly(service) {
				fmt.Fprint(table, gap)
				writeService(table, service)
				gap = "\n"
			}
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return buffered.Flush()
}

func idOf(message *schema.Message) string {
	switch {
	case message.ID == 0:
		return ", no id"
	case message.DerivedID && message.RPC == nil:
		return ", id " + idText(message.ID) + ", from the event's name"
	case message.DerivedID:
		return ", id " + idText(message.ID) + ", from the rpc's name"
	}
	return ", id " + idText(message.ID)
}

func idText(id uint16) string { return fmt.Sprintf("%d (0x%04[1]X)", id) }

func minimumOf(message *schema.Message) string {
	if !message.Extensible {
		return ""
	}
	return fmt.Sprintf(", at least %d", message.MinWireSize())
}

// declarationOf returns what follows a member's name, much as a schema writes it.
func declarationOf(member *schema.Field) string {
	text := member.Type.String()
	if enum, ok := model.Element(member.Type).(*schema.Enum); ok && enum.HasWrittenType() {
		text += fmt.Sprintf(" (%s: %s)", model.Kind(enum), enum.Scalar())
	}
	if member.Tag != 0 {
		text += fmt.Sprint(" = ", member.Tag)
	} else if member.Default() != nil {
		text += " = " + model.ValueText(member.Type, member.Default())
	}
	if member.Unit() != "" {
		text += fmt.Sprintf(" @unit(%q)", member.Unit())
	}
	if bounds := member.Range(); bounds != nil {
		text += fmt.Sprintf(" @range(%s, %s)", model.ValueText(member.Type, bounds.Low), model.ValueText(member.Type, bounds.High))
	}
	if member.Deprecated() != "" {
		text += fmt.Sprintf(" @deprecated(%q)", member.Deprecated())
	}
	if was := member.Was(); len(was) > 0 {
		text += ` @was("` + strings.Join(was, `", "`) + `")`
	}
	if member.IsExtension() {
		text += " (extension)"
	}
	return text
}

func deprecation(reason string) string {
	if reason == "" {
		return ""
	}
	return fmt.Sprintf(", deprecated: %q", reason)
}
