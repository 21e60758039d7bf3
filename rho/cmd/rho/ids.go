package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-rho/rules_rho/rho/internal/tool/traffic"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// assignedIDs is the value of --id.
type assignedIDs []assignedID

type assignedID struct {
	id uint16
	// message is empty in a bare id, which stands for that of --message.
	message string
}

func idFlag(command *cobra.Command) *assignedIDs {
	ids := &assignedIDs{}
	command.Flags().Var(ids, "id", "give a message an id, as in 513=MotorTelemetry; may repeat")
	return ids
}

func (*assignedIDs) String() string { return "" }

func (*assignedIDs) Type() string { return "ID=MESSAGE" }

func (ids *assignedIDs) Set(text string) error {
	digits, message, _ := strings.Cut(text, "=")
	digits = strings.TrimSpace(digits)
	id, err := strconv.ParseUint(digits, 0, 16)
	if err != nil || id == 0 || digits[0] == '0' && '0' <= digits[1] && digits[1] <= '9' {
		return errors.New("an id is from 1 to 65535, written as in 513=MotorTelemetry or 0x0201=MotorTelemetry")
	}
	if id == link.FailureID {
		return errors.New("the id 0x0FFF marks a failed call")
	}
	*ids = append(*ids, assignedID{uint16(id), strings.TrimSpace(message)})
	return nil
}

// each visits every id with its message. The one of --message may be nil.
func (ids *assignedIDs) each(s *schema.Schema, named *schema.Message, visit func(uint16, *schema.Message)) (err error) {
	for _, assigned := range *ids {
		message := named
		if assigned.message != "" {
			if message, err = findMessage(s, assigned.message); err != nil {
				return fmt.Errorf("--id: %w", err)
			}
		} else if named == nil {
			return usagef("--id %d names no message; write --id %[1]d=MESSAGE", assigned.id)
		}
		visit(assigned.id, message)
	}
	return nil
}

// frames returns what shows frames. The message of --message, which may be nil, wins an id that
// it shares. If nothing gives it an id, it is tried for every frame that is unknown.
func (ids *assignedIDs) frames(s *schema.Schema, named *schema.Message, asJSON bool) (*traffic.Frames, error) {
	frames := traffic.NewFrames(s)
	frames.JSON = asJSON
	if named != nil && named.ID != 0 {
		frames.Decoder.Assign(named.ID, named)
	} else if len(*ids) == 0 {
		frames.Fallback = named
	}
	return frames, ids.each(s, named, frames.Decoder.Assign)
}

// of returns the id under which a message is sent.
func (ids *assignedIDs) of(s *schema.Schema, message *schema.Message) (uint16, error) {
	found := message.ID
	err := ids.each(s, message, func(id uint16, owner *schema.Message) {
		if owner == message {
			found = id
		}
	})
	if err == nil && found == 0 {
		err = usagef("a frame needs an id, and the schema gives %s none; add one, as in --id 513=%s", message, message.Name)
	}
	return found, err
}

// needSchema refuses --id where --schema is optional and was left out.
func (ids *assignedIDs) needSchema(source *schemaFlag) error {
	if len(*ids) > 0 && len(source.wanted) == 0 {
		return usagef("--id goes with --schema")
	}
	return nil
}
