// Package units holds the quantities that all products share.
package units

// KilometresPerHour is written by hand, on a type that is generated.
func (s Speed) KilometresPerHour() float64 {
	return float64(s.MmPerSecond) * 3600 / 1e6
}
