// Package describe shows a schema's layout as tables.
package describe

import (
	"bufio"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/rules-rho/rules_rho/rho/schema"
)

// Write gives each message, and then each union, a table of its offsets and sizes.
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
			heading("message", message, idOf(message))
			row(0, schema.VersionSize, "(version)", fmt.Sprint("u8 = ", message.Version()))
			for _, field := range message.Fields {
				row(field.Offset, field.Type.WireSize(), field.Name, field.Type)
			}
		}
		for _, union := range namespace.Unions {
			heading("union", union, "")
			row(0, schema.TagSize, "(tag)", schema.U32)
			for _, arm := range union.Arms {
				row(arm.Offset, arm.Type.WireSize(), arm.Name, fmt.Sprint(arm.Type, " = ", arm.Tag))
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
	case message.DerivedID:
		return fmt.Sprintf(", id %d (0x%04[1]X), from the rpc's name", message.ID)
	}
	return fmt.Sprintf(", id %d (0x%04[1]X)", message.ID)
}
