// Package peers measures the Go codec beside vtprotobuf, protobuf-go and one written by hand, and its JSON beside goccy/go-json.
// It is a module of its own, so that no consumer depends on them. ../run generates its code.
package peers

import (
	"bytes"
	"encoding"
	"reflect"
	"slices"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
)

type binaryCodec interface {
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

type vtCodec interface {
	proto.Message
	SizeVT() int
	MarshalToSizedBufferVT([]byte) (int, error)
	UnmarshalVT([]byte) error
	// ResetVT keeps the memory of slices and messages, as a pool would.
	ResetVT()
}

func blank[T any](like T) T { return reflect.New(reflect.TypeOf(like).Elem()).Interface().(T) }

// A contender does its work n times over, through one interface call each, with its buffers reused.
type contender struct {
	name           string
	encode, decode func(n int) error
}

func binaryContender(name string, value binaryCodec) contender {
	wire, _ := value.AppendBinary(nil)
	buffer, target := make([]byte, 0, 1024), blank(value)
	return contender{name, func(n int) (err error) {
		for ; n > 0 && err == nil; n-- {
			_, err = value.AppendBinary(buffer)
		}
		return err
	}, func(n int) (err error) {
		for ; n > 0 && err == nil; n-- {
			err = target.UnmarshalBinary(wire)
		}
		return err
	}}
}

func protoContenders(value vtCodec) []contender {
	wire, _ := proto.Marshal(value)
	buffer, target := make([]byte, 1024), blank(value)
	return []contender{{"vtprotobuf", func(n int) (err error) {
		for ; n > 0 && err == nil; n-- {
			_, err = value.MarshalToSizedBufferVT(buffer[:value.SizeVT()])
		}
		return err
	}, func(n int) (err error) {
		for ; n > 0 && err == nil; n-- {
			target.ResetVT()
			err = target.UnmarshalVT(wire)
		}
		return err
	}}, {"protobuf-go", func(n int) (err error) {
		for ; n > 0 && err == nil; n-- {
			_, err = proto.MarshalOptions{}.MarshalAppend(buffer[:0], value)
		}
		return err
	}, func(n int) (err error) {
		for ; n > 0 && err == nil; n-- {
			err = proto.Unmarshal(wire, target)
		}
		return err
	}}}
}

func BenchmarkEncode(b *testing.B) { race(b, func(c contender, n int) error { return c.encode(n) }) }

func BenchmarkDecode(b *testing.B) { race(b, func(c contender, n int) error { return c.decode(n) }) }

func race(b *testing.B, work func(c contender, n int) error) {
	for _, s := range samples() {
		b.Run(s.name, func(b *testing.B) {
			contenders := append([]contender{binaryContender("rho", s.rho)}, protoContenders(s.proto)...)
			if s.hand != nil {
				contenders = append(contenders, binaryContender("by-hand", s.hand))
			}
			var runners []runner
			for _, c := range contenders {
				runners = append(runners, runner{c.name, func(n int) error { return work(c, n) }})
			}
			takeTurns(b, wallTime, 2000, runners...)
		})
	}
}

var epoch = time.Now()

func wallTime() time.Duration { return time.Since(epoch) }

// processorTime is for turns so long that another program is likely to interrupt them. It includes the collection of garbage.
func processorTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// A runner does one piece of work n times over.
type runner struct {
	name string
	run  func(n int) error
}

// takeTurns gives the runners short turns, so that a change in the machine's speed meets them all. It
// reports the first one's median time and its allocations, and how many times as long each of the others takes.
func takeTurns(b *testing.B, clock func() time.Duration, turn int, runners ...runner) (nanoseconds float64) {
	times := make([][]time.Duration, len(runners))
	for b.Loop() {
		for i, r := range runners {
			start := clock()
			if err := r.run(turn); err != nil {
				b.Fatal(r.name, err)
			}
			times[i] = append(times[i], clock()-start)
		}
	}
	nanoseconds = median(times[0]) / float64(turn)
	b.ReportMetric(nanoseconds, "ns/op")
	b.ReportMetric(testing.AllocsPerRun(100, func() { _ = runners[0].run(1) }), "allocations")
	for i := 1; i < len(runners); i++ {
		b.ReportMetric(median(times[i])/median(times[0]), "x-"+runners[i].name)
	}
	return nanoseconds
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

func TestTheCodecByHandDoesTheSameWork(t *testing.T) {
	for _, s := range []sample{small(), large()} {
		ours, _ := s.rho.AppendBinary(nil)
		if theirs, _ := s.hand.AppendBinary(nil); !bytes.Equal(ours, theirs) {
			t.Errorf("%s is %x, but %x by hand", s.name, ours, theirs)
		}
		if read := blank(s.hand); read.UnmarshalBinary(ours) != nil || !reflect.DeepEqual(read, s.hand) {
			t.Errorf("%s was read by hand as %v", s.name, read)
		}
	}
}
