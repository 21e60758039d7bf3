// Package a has hand-written Go beside generated Go.
package a

// Mirrored returns the vector that points the other way.
func (v Vector) Mirrored() Vector { return Vector{X: -v.X, Axis: v.Axis} }
