package nanopb

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// Rules is the lines of .options files, in order. The zero value has none.
type Rules struct {
	rules []*rule
	// byLastName holds the indexes of the rules whose pattern ends in a plain name, and under "" those of the others.
	byLastName map[string][]int
}

type rule struct {
	at      diag.Span
	pattern *regexp.Regexp
	options Options
	matched bool
}

var (
	stringOrComment = regexp.MustCompile(`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?s:/\*.*?(?:\*/|\z))|//.*|#.*`)
	// The protobuf library puts its name, and a place within the one line, before each error.
	errorPrefix = regexp.MustCompile(`^proto:[\s\x{a0}]*(?:syntax error )?(?:\(line \d+:\d+\): )?`)
	wildcard    = regexp.MustCompile(`\*|\?|\[!?\]?[^\]]*\]|[^*?\[]+|\[`)
)

// Add reads an .options file.
func (r *Rules) Add(source *diag.Source, report *draft.Report) {
	// Comments become spaces, so that offsets stay.
	text := []byte(source.Text)
	for _, span := range stringOrComment.FindAllIndex(text, -1) {
		for i, quoted := span[0], text[span[0]] == '"' || text[span[0]] == '\''; i < span[1] && !quoted; i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
	}
	offset := 0
	for line := range strings.Lines(string(text)) {
		if rest := strings.TrimLeftFunc(line, unicode.IsSpace); rest != "" {
			start := offset + len(line) - len(rest)
			pattern := strings.Fields(rest)[0]
			r.addLine(diag.Span{Source: source, Start: start, End: start + len(pattern)}, pattern, strings.TrimSpace(rest[len(pattern):]), report)
		}
		offset += len(line)
	}
}

func (r *Rules) addLine(at diag.Span, pattern, settings string, report *draft.Report) {
	if settings == "" || strings.Contains(pattern, ":") {
		report.Errorf(at, "expected a pattern, a space, and options, as in: Message.field max_size:40")
		return
	}
	message := dynamicpb.NewMessage(descriptor())
	if err := prototext.Unmarshal([]byte(settings), message); err != nil {
		report.Errorf(at, "cannot read these options: %s", errorPrefix.ReplaceAllString(err.Error(), ""))
		return
	}
	compiled, err := compilePattern(pattern)
	if err != nil {
		report.Errorf(at, "cannot read the pattern %s: %v", pattern, err)
		return
	}
	key := lastName(pattern)
	if strings.ContainsAny(key, "*?[]") || !strings.Contains(pattern, ".") {
		key = ""
	}
	if r.byLastName == nil {
		r.byLastName = map[string][]int{}
	}
	r.byLastName[key] = append(r.byLastName[key], len(r.rules))
	r.rules = append(r.rules, &rule{at: at, pattern: compiled, options: fromMessage(message, at, report)})
}

func lastName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// compilePattern follows Python's fnmatchcase, in which "*" also matches "." and "/".
func compilePattern(pattern string) (*regexp.Regexp, error) {
	return regexp.Compile("^(?s:" + wildcard.ReplaceAllStringFunc(pattern, func(part string) string {
		switch {
		case part == "*":
			return ".*"
		case part == "?":
			return "."
		case part[0] != '[' || len(part) < 3 || part == "[!]":
			return regexp.QuoteMeta(part)
		case part[1] == '!':
			return "[^" + regexp.QuoteMeta(part[2:len(part)-1]) + "]"
		}
		return "[" + regexp.QuoteMeta(part[1:len(part)-1]) + "]"
	}) + ")$")
}

// For returns the options of each rule that matches a name, the later over the earlier.
func (r *Rules) For(name string) (o Options) {
	candidates := slices.Concat(r.byLastName[""], r.byLastName[lastName(name)])
	slices.Sort(candidates)
	for _, i := range candidates {
		if rule := r.rules[i]; rule.pattern.MatchString(name) {
			rule.matched = true
			o = o.With(rule.options)
		}
	}
	return o
}

// ReportUnmatched warns of each rule that For never applied.
func (r *Rules) ReportUnmatched(report *draft.Report) {
	for _, rule := range r.rules {
		if !rule.matched {
			hint := ""
			if !strings.HasPrefix(rule.at.Text(), "*") {
				hint = "; a name begins with its package, or write * for that"
			}
			report.Warnf(rule.at, "the pattern %s matches nothing, so this line has no effect%s", rule.at.Text(), hint)
		}
	}
}
