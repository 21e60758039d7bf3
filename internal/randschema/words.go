package randschema

import (
	"regexp"
	"strings"
)

// Any two names from one list come out different in every target, provided
// that they differ in more than case and underscores.
var (
	memberWords = strings.Fields(`speed motor_id motorId HTTPServer I2C vec3D x a1 _hidden trailing_ two__words UPPER_CASE _9lives
		const register class namespace errno linux unix int default new this template operator bool true NULL EOF stdin
		signed union enum struct if for while return uint8_t asm and not inline restrict
		func type range map chan go select defer package interface nil error string len cap append byte
		fn let var match step reverse route module import include as u8 void
		message rpc request response service attribute readonly feature
		version data out in off offset length capacity fields value bytes count items tag arm i j k m b err
		marshal_binary unmarshal_binary append_binary MarshalJSON UnmarshalJSON set get reset memcpy assert time
		flags reserved extensions unit deprecated id c_name present validate unknown`)

	typeWords = strings.Fields(`Sample Vec3 HTTPServer I2C ProbeId Status point snake_case ALLCAPS Node2D Seek Int8 Exit Str
		class register errno FILE time main std NULL
		Error String Bytes Text List Context Handler Client Type Reader
		func range map nil len binary json http
		step match route strlen TransportFrame
		value out bytes count items tag i in length fields
		flags reserved extensions unit deprecated id c_name`)

	valueWords = strings.Fields(`OK IDLE RUN FAULT I2C MAX MIN SET SUCCESS NONE NULL lower camelCase _1 type flags reserved extensions`)

	constantWords = strings.Fields(`MAX_POINTS LIMIT RATE_HZ GREETING TAU defaultGain BUFSIZ INT_MAX reserved extensions unit`)

	rpcWords       = strings.Fields(`Home SetMotorSpeed Import Ping2 delete Close Do read_all extensions`)
	attributeWords = strings.Fields(`rate_hz serial readonly flags range`)
	eventWords     = strings.Fields(`Telemetry Fault tick low_battery I2CError event upload download rpc Events Subscribe Publish`)
	serviceWords   = strings.Fields(`Motor Board switch`)

	namespaceWords = strings.Fields(`telemetry map match class internal main RoboHub go_2`)
	fileWords      = []string{"3axis", "hal_arm", "self_test", "two words", "protocol_bus", "café", "types"}
)

// remarks are units and reasons, each of which must stay text wherever it is shown.
var remarks = []string{"m/s", "°C", "%", "%d%s", `in "quotes"`, `ends in \`, "*/ /*", "trigraph ??/", "`a` <b>", "go:embed missing", "温度"}

var comments = []string{
	"Plain words.",
	"closes a comment */ early",
	"opens /* a comment",
	`ends in a backslash \`,
	`ends in a backslash and a space \ `,
	"ends in a trigraph ??/",
	"100%d of %s %!",
	"naïve 温度 \U0001F680",
	"line\u2028separator, \u202eoverride, \ufeffmark and \x1b[31mescape",
	`"quotes" and { braces`,
	"go:embed missing",
	"line other.go:1",
	"+build ignore",
	"# A heading",
	"  - a list item",
	"\tindented code",
	"``two'' kinds of quote",
	"[link]: https://example.com",
	"",
}

var (
	afterLowerCase = regexp.MustCompile(`([a-z])([A-Z])`)
	beforeAWord    = regexp.MustCompile(`([A-Z0-9])([A-Z][a-z])`)
)

// Snake returns a name in snake case, which is a field's key in JSON.
func Snake(name string) string {
	return strings.ToLower(beforeAWord.ReplaceAllString(afterLowerCase.ReplaceAllString(name, "${1}_$2"), "${1}_$2"))
}

// Pascal returns "MotorId" for "motor_id".
func Pascal(name string) (joined string) {
	for word := range strings.FieldsFuncSeq(name, func(c rune) bool { return c == '_' }) {
		joined += strings.ToUpper(word[:1]) + word[1:]
	}
	return joined
}

// UpperSnake is Snake in capitals.
func UpperSnake(name string) string { return strings.ToUpper(Snake(name)) }
