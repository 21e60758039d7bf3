package resolve

import (
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/model"
)

// shortestTypo is the shortest name in which one wrong letter looks like a slip, and not like another word.
const shortestTypo = 5

// warnOfNearMisses warns of each unused value of MessageId that nearly names a message with no id.
func (r *resolver) warnOfNearMisses(namespace *model.Namespace, unused []*model.EnumValue, written map[*model.Message]*model.EnumValue) {
	if len(unused) == 0 {
		return
	}
	near := map[string]*model.Message{}
	for _, message := range namespace.Messages {
		if written[message] != nil {
			continue
		}
		for _, variant := range nearSpellings(message.Name) {
			near[variant] = message
		}
		if rpc := message.RPC; rpc != nil && message == rpc.Request {
			near[nearSpellings(rpc.Name)[0]] = message
		}
	}
	for _, value := range unused {
		for _, variant := range nearSpellings(value.Name) {
			if message := near[variant]; message != nil {
				name := naming.UpperSnake(message.Name)
				r.report.Advisef(value.Span, diag.Replace(value.Span, name),
					"%s is not the id of message %q; if it is meant to be, name it %s", value.Name, message.Name, name)
				break
			}
		}
	}
}

// nearSpellings returns a name without case or underscores, and then that with
// each one letter left out. Names one slip apart share a spelling, so they are
// found without comparing every pair.
func nearSpellings(name string) []string {
	plain := strings.ToUpper(strings.ReplaceAll(name, "_", ""))
	spellings := []string{plain}
	if len(plain) >= shortestTypo && len(plain) <= maxNameLength {
		for i := range len(plain) {
			spellings = append(spellings, plain[:i]+plain[i+1:])
		}
	}
	return spellings
}
