package c

import (
	"fmt"
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/emit"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// Derived ids lie in this range, so no written id outside it can meet one.
const firstDerivedID, lastDerivedID = 0x1000, 0x7FFF

// sharedIDs returns the ids that MessageId gives more than once in this
// version. The enum decides, as the other message may be in a file that this
// build does not read.
func (n *names) sharedIDs() map[uint16]bool {
	given, shared := map[int64]bool{}, map[uint16]bool{}
	seen := map[*model.Namespace]bool{}
	for _, file := range n.reached {
		namespace := file.Namespace
		if seen[namespace] || namespace.Version != n.Library.Namespace().Version {
			continue
		}
		seen[namespace] = true
		for _, enum := range namespace.Enums {
			if enum.Name != "MessageId" {
				continue
			}
			for _, value := range enum.Values {
				if id := uint16(value.Number); given[value.Number] && int64(id) == value.Number {
					shared[id] = true
				}
				given[value.Number] = true
			}
		}
	}
	return shared
}

// claimIDs defines a symbol for each id that could clash with another
// library's, so that the two fail to link. Its name is the linker's message.
func (n *names) claimIDs(out *emit.Printer) {
	var sole, written []string
	// A schema that could not have had an @id claims no more than it always did.
	claimAll := slices.ContainsFunc(n.Files, model.IsExtended)
	for _, message := range n.Messages {
		if message.ID == 0 {
			continue
		}
		derivable, cure := firstDerivedID <= message.ID && message.ID <= lastDerivedID, "give_one_message_another_id"
		if derivable {
			cure = "number_the_rpc_in_MessageId"
		}
		symbol := fmt.Sprintf("rho_v%d_id_0x%04X_clashes_so_%s", message.Version(), message.ID, cure)
		if message.DerivedID || model.HasOwnID(message) {
			sole = append(sole, symbol)
		} else if derivable || claimAll {
			written = append(written, symbol)
		}
	}
	if len(sole) > 0 {
		out.Linef("/* Another library with one of these ids fails to link with this one. */")
	}
	for _, symbol := range sole {
		out.Linef("__attribute__((__used__)) const char %s = 0;", symbol)
	}
	out.Blank()
	if len(written) > 0 {
		printSupport(out, "bus_claim")
	}
	for _, symbol := range written {
		out.Linef("RHO_CLAIM_WRITTEN_ID(%s);", symbol)
	}
	out.Blank()
}
