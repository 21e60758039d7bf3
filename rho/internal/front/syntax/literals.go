package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// longestNumber keeps big.Int's quadratic parsing away from absurd literals.
const longestNumber = 1000

var errLeadingZero = errors.New("has a leading zero, so it could be octal; drop the zero, or write 0o for octal")

// Fixes returns the ways to mend an error that one of the literal's methods returned.
func (l Literal) Fixes(err error) []diag.Fix {
	if !errors.Is(err, errLeadingZero) {
		return nil
	}
	unsigned := strings.TrimLeft(l.Text, "+-")
	sign, digits := strings.TrimSuffix(l.Text, unsigned), cmp.Or(strings.TrimLeft(unsigned, "0_"), "0")
	return diag.Replace(l.Span, sign+digits, sign+"0o"+digits)
}

// Integer returns the value of a decimal, 0x, 0b or 0o literal.
func (l Literal) Integer() (*big.Int, error) {
	if l.Kind != NumberLiteral {
		return nil, fmt.Errorf("%s is not an integer", l.Text)
	}
	if len(l.Text) > longestNumber {
		return nil, errors.New("this number is too long")
	}
	text := strings.ReplaceAll(l.Text, "_", "")
	digits := strings.TrimLeft(text, "+-")
	if len(digits) > 1 && digits[0] == '0' && isDigit(digits[1]) {
		return nil, fmt.Errorf("%s %w", l.Text, errLeadingZero)
	}
	value, ok := new(big.Int).SetString(text, 0)
	if !ok {
		return nil, fmt.Errorf("%s is not an integer", l.Text)
	}
	return value, nil
}

// Float returns the value of a number, rounded to a float of 32 or 64 bits.
func (l Literal) Float(bits int) (float64, error) {
	text := strings.ReplaceAll(l.Text, "_", "")
	if l.Kind == NumberLiteral && (!strings.ContainsAny(text, ".eE") || strings.ContainsAny(text, "xX")) {
		integer, err := l.Integer()
		if err != nil {
			return 0, err
		}
		text = integer.String()
	}
	value, err := strconv.ParseFloat(text, bits)
	if errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("%s does not fit in f%d", l.Text, bits)
	} else if err != nil {
		return 0, fmt.Errorf("%s is not a number", l.Text)
	}
	return value, nil
}

// Unquote returns the text of a string literal. As in Rho, \xHH is the character U+00HH.
func (l Literal) Unquote() (string, error) {
	if l.Kind != StringLiteral {
		return "", fmt.Errorf("%s is not a string", l.Text)
	}
	var text strings.Builder
	for rest := l.Text[1 : len(l.Text)-1]; rest != ""; {
		if strings.HasPrefix(rest, `\0`) {
			return "", errors.New("text cannot hold a zero byte")
		}
		c, _, tail, err := strconv.UnquoteChar(rest, '"')
		if err != nil {
			return "", errors.New(`this string has an unknown escape; write \\ for a backslash`)
		}
		if c == 0 {
			return "", errors.New("text cannot hold a zero byte")
		}
		text.WriteRune(c)
		rest = tail
	}
	return text.String(), nil
}
