// Package simulation has only tests. They run the C runtime's channel, in a
// process of its own, against the logic of rho/link's host, on a simulated line
// and clock. A run depends on its seed alone.
package simulation
