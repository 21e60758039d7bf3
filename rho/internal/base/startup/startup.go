// Package startup saves a short-lived program work that it may never need.
package startup

import (
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"sync"
)

// DelayCollection lets the heap reach about 32 MiB, rather than 4, before the first collection of garbage.
// Most runs end before that. Later collections come as usual, so a large schema takes no more memory.
func DelayCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(800)
		runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}

// Regexp returns a function that compiles a pattern when it is first needed.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
