package simulation

import (
	"flag"
	"reflect"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/cnode"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

var (
	firstSeed = testenv.SeedFlag()
	callCount = flag.Int("calls", 0, "how many calls to make in storms; by default a million, or 10,000 under -short")
)

const callsOnOneLine = 1000

// storms runs on one line after another, until so many calls are made or a promise is broken.
func storms(seed uint64, boards []*board, calls int) (total tally, lastSeed uint64, broken *fault) {
	for ; total.Calls < calls && broken == nil; seed++ {
		lastSeed, broken = seed, attempt(func() { total.add(stormyRun(seed, boards, callsOnOneLine)) })
	}
	return total, lastSeed, broken
}

func (t *tally) add(other tally) {
	sum, more := reflect.ValueOf(t).Elem(), reflect.ValueOf(other)
	for i := range sum.NumField() {
		sum.Field(i).SetInt(sum.Field(i).Int() + more.Field(i).Int())
	}
}

func TestThePromisesHold(t *testing.T) {
	images := newWorkshop(t, cnode.Sanitize()...).link(t)
	t.Run("in storms", func(t *testing.T) {
		calls := 1_000_000
		if *callCount > 0 {
			calls = *callCount
		} else if testing.Short() {
			calls = 10_000
		}
		total, seed, broken := storms(*firstSeed, startBoards(t, images), calls)
		if broken != nil {
			t.Fatalf("with -seed %d: %v", seed, broken)
		}
		t.Logf("%+v", total)
		if min(total.Restarted, total.GivenUp, total.Late, total.AsksAnswered, total.Pulses, total.Transferred, total.HostRestarts) == 0 {
			t.Error("the storms missed a kind of case")
		}
	})
	t.Run("alike for a seed", func(t *testing.T) {
		boards := startBoards(t, images)
		first, _, _ := storms(*firstSeed, boards, 1)
		if again, _, _ := storms(*firstSeed, boards, 1); again != first || first.Calls == 0 {
			t.Errorf("first %+v, and then %+v", first, again)
		}
	})
	for _, s := range scenes {
		t.Run("when "+s.name, func(t *testing.T) {
			if broken := attempt(func() { s.run(*firstSeed, startBoards(t, images)) }); broken != nil {
				t.Errorf("with -seed %d: %v", *firstSeed, broken)
			}
		})
	}
}

// The clock is simulated, so these figures depend on no machine.
func TestATransferFillsTheLine(t *testing.T) {
	const baud, size = 115200, 400_000
	boards := startBoards(t, newWorkshop(t).link(t))
	for _, c := range []struct {
		name       string
		isDownload bool
		loss       float64
		least      float64
	}{
		{"upload", false, 0, 0.85},
		{"download", true, 0, 0.85},
		{"upload with losses", false, 0.01, 0.75},
		{"download with losses", true, 0.01, 0.75},
	} {
		t.Run(c.name, func(t *testing.T) {
			if broken := attempt(func() {
				r := newGoodRig(*firstSeed, boards, 0, baud, 10*ms)
				r.setWeather(weather{loss: c.loss}, weather{loss: c.loss})
				r.mayOverrun = c.loss > 0
				began, took, slowest := r.now, time.Duration(0), time.Duration(0)
				r.transfers.begin(&transfer{size: size, isDownload: c.isDownload, then: func() { took = r.now - began }})
				for took == 0 {
					r.runFor(time.Second)
					slowest = max(slowest, r.quickCall())
				}
				share := size / took.Seconds() / (baud / 10)
				t.Logf("%.1f%% of the line, with %d bytes of buffers; a call each second took at most %v", 100*share, r.node.buffers, slowest.Round(ms))
				if share < c.least || r.node.buffers > 1024 || c.loss == 0 && slowest > 100*ms {
					t.Errorf("want %.0f%%, 1,024 bytes and 100 ms", 100*c.least)
				}
			}); broken != nil {
				t.Error(broken)
			}
		})
	}
}
