package promises_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

var (
	// flagHelp finds a flag's short name, long name, kind of value and description.
	flagHelp = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)(?: (\S+))?  +(.*)$`)
	// A default of several words is prose, which may change.
	defaultHelp = regexp.MustCompile(`\(default "?([^\s"]+)"?\)`)
)

func TestCommandsAndFlags(t *testing.T) {
	today := commandSurface(t, testenv.Program(t, "rho/cmd/rho"))
	eachRelease(t, func(t *testing.T, r release) { r.stillOffers(t, "command.txt", today) })
}

// commandSurface lists a command's flags, and all the commands under it with theirs.
func commandSurface(t *testing.T, rho string, words ...string) []string {
	help := testenv.Run(t, "", rho, append(slices.Clone(words), "--help")...)
	command := strings.Join(append([]string{"rho"}, words...), " ")
	surface := []string{command}
	for _, match := range flagHelp.FindAllStringSubmatch(help, -1) {
		short, flag, value := match[1], command+" "+match[2], match[3]
		if value == "" {
			surface = append(surface, flag)
		} else {
			surface = append(surface, flag+" VALUE")
		}
		if short != "" {
			surface = append(surface, flag+" is also "+short)
		}
		if choices := strings.Split(value, "|"); len(choices) > 1 {
			for _, choice := range choices {
				surface = append(surface, flag+" takes "+choice)
			}
		}
		if fallback := defaultHelp.FindStringSubmatch(match[4]); fallback != nil {
			surface = append(surface, flag+" defaults to "+fallback[1])
		}
	}
	// Cobra's own __complete names the commands however the help groups them.
	if strings.Contains(help, command+" [command]") {
		for _, line := range lines(testenv.Run(t, "", rho, slices.Concat([]string{"__complete"}, words, []string{""})...)) {
			if name, _, isCommand := strings.Cut(line, "\t"); isCommand && name != "help" {
				surface = append(surface, commandSurface(t, rho, append(slices.Clone(words), name)...)...)
			}
		}
	}
	return surface
}
