package dynamic

import (
	"runtime"
	"sync"
	"weak"
)

// A cache is keyed weakly, so that a program which loads one schema after another does not keep them all.
type cache[K, V any] struct{ values sync.Map }

// get returns the same value each time. That must not refer to its key.
func (c *cache[K, V]) get(of *K, compute func(*K) V) V {
	key := weak.Make(of)
	value, known := c.values.Load(key)
	if !known {
		if value, known = c.values.LoadOrStore(key, compute(of)); !known {
			runtime.AddCleanup(of, c.values.Delete, any(key))
		}
	}
	return value.(V)
}
