//go:build ignore

package support

import (
	"fmt"
	"strings"
)

// rhoJoinMasks names the mask that equals bits, or else each that bits has whole and that adds to those before it.
func rhoJoinMasks(masks []rhoMember, bits uint64) string {
	var names []string
	rest := bits
	for _, member := range masks {
		mask := uint64(member.Number)
		if mask == bits {
			return member.Name
		}
		if bits&mask == mask && rest&mask != 0 {
			names, rest = append(names, member.Name), rest&^mask
		}
	}
	if bits == 0 {
		return "0"
	}
	if rest != 0 {
		names = append(names, fmt.Sprintf("0x%X", rest))
	}
	return strings.Join(names, "|")
}
