package simulation

import (
	"container/heap"
	"fmt"
	"math/rand/v2"
	"time"
)

// A fault is a broken promise. It ends the run as a panic.
type fault struct {
	promise promise
	detail  string
}

func (f *fault) Error() string { return fmt.Sprintf("%s: %s", f.promise, f.detail) }

type promise string

const (
	ranTwice      promise = "a call ran twice"
	wrongAnswer   promise = "a call got another's answer"
	hung          promise = "a call hangs"
	failedInCalm  promise = "a call failed on a good line"
	wrongFirmware promise = "a message was taken for another firmware's"
	wrongBytes    promise = "a transfer ended with wrong bytes"
	endsDisagree  promise = "the ends of a transfer disagree"
	keptWaiting   promise = "a quick call was kept waiting"
	overran       promise = "the node's queue overran"
	boardFailed   promise = "the node's process failed"
)

// A world is a clock, and the things that are due on it.
type world struct {
	*rand.Rand
	now    time.Duration
	agenda agenda
	serial int
}

type appointment struct {
	at     time.Duration
	serial int
	do     func()
}

type agenda []appointment

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a agenda) Less(i, j int) bool {
	return a[i].at < a[j].at || a[i].at == a[j].at && a[i].serial < a[j].serial
}
func (a *agenda) Push(x any) { *a = append(*a, x.(appointment)) }
func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

func (w *world) at(when time.Duration, do func()) {
	w.serial++
	heap.Push(&w.agenda, appointment{max(when, w.now), w.serial, do})
}

func (w *world) after(wait time.Duration, do func()) { w.at(w.now+wait, do) }

// runUntil reports whether the condition came to hold within the limit.
func (w *world) runUntil(limit time.Duration, holds func() bool) bool {
	end := w.now + limit
	for !holds() {
		if len(w.agenda) == 0 || w.agenda[0].at > end {
			w.now = end
			return false
		}
		next := heap.Pop(&w.agenda).(appointment)
		w.now = next.at
		next.do()
	}
	return true
}

func (w *world) runFor(span time.Duration) { w.runUntil(span, func() bool { return false }) }

func (w *world) require(holds bool, p promise, format string, args ...any) {
	if !holds {
		panic(&fault{p, fmt.Sprintf("at %v, ", w.now) + fmt.Sprintf(format, args...)})
	}
}

func (w *world) chance(p float64) bool { return p > 0 && w.Float64() < p }

func (w *world) between(least, most time.Duration) time.Duration {
	return least + time.Duration(w.Int64N(int64(most-least)+1))
}

func pick[T any](w *world, choices ...T) T { return choices[w.IntN(len(choices))] }

// An alarm runs its function once, at the earliest time that it was set for.
type alarm struct {
	world *world
	ring  func()
	due   time.Duration
	isSet bool
}

func (a *alarm) set(when time.Duration) {
	when = max(when, a.world.now)
	if a.isSet && a.due <= when {
		return
	}
	a.due, a.isSet = when, true
	a.world.at(when, func() {
		if a.isSet && a.due == when {
			a.isSet = false
			a.ring()
		}
	})
}

// attempt returns the fault that ended f, if one did.
func attempt(f func()) (broken *fault) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if broken, ok = r.(*fault); !ok {
				panic(r)
			}
		}
	}()
	f()
	return nil
}
