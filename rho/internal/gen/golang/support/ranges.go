//go:build ignore

package support

import "strings"

// rhoUnder moves an error of Validate to the path that holds its value, so that Point.x becomes Path.points[3].x.
// It works on the text, as the error may be another package's.
func rhoUnder(path string, err error) error {
	_, rest, _ := strings.Cut(err.Error(), ".")
	return rhoError(path + "." + rest)
}
