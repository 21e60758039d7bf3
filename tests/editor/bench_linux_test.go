package editor_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// large serves 1,000 messages, in a tree of files that all reach the first. It opens that, and the last.
func large(b *testing.B, files int, guarded bool) *client {
	texts := map[string]string{}
	for file := range files {
		text := "namespace bench.v1\n"
		if file == 0 {
			text += "message Typed { a: u8 } // \nenum Health { GOOD = 0  FAILED = 1 }\nmessage Point { x: f32  y: f32 }\n"
		} else {
			text += fmt.Sprintf("include \"%d.rho\"\n", (file-1)/8)
		}
		for n := file; n < 1000; n += files {
			text += fmt.Sprintf("// A reading of one motor.\nmessage M%d {\n  at_ms: u32\n  amps: f32\n  health: Health\n  label: string[16]\n  counts: i32[8]\n  where: Point\n}\n", n)
		}
		texts[fmt.Sprint(file, ".rho")] = text
	}
	c := start(b, plain, texts)
	if guarded {
		c.record("wire.json", ".")
	}
	if files > 1 {
		c.open(fmt.Sprint(files-1, ".rho"))
	}
	c.open("0.rho")
	c.expect("0.rho")
	c.awaitIdle()
	return c
}

// press types a letter or takes it back, and waits for the diagnostics. The schema stays valid, which is the most work.
func (c *client) press(count int) {
	at := strings.Index(c.text("0.rho"), "// ") + len("// ")
	c.splice("0.rho", at, at+count%2, strings.Repeat("x", 1-count%2))
	c.settle("0.rho")
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}

// BenchmarkKey lets a key and a run of check take turns. It fails if the key takes longer.
func BenchmarkKey(b *testing.B) {
	for _, files := range []int{1, 50} {
		for _, guarded := range []bool{false, true} {
			b.Run(fmt.Sprintf("files=%d/baseline=%t", files, guarded), func(b *testing.B) {
				c := large(b, files, guarded)
				var keys, settled, checks []time.Duration
				for b.Loop() {
					start := time.Now()
					c.press(len(keys))
					keys = append(keys, time.Since(start))
					c.awaitIdle()
					settled = append(settled, time.Since(start))

					check := exec.Command(rho(b), "protocol", "check", c.dir)
					start = time.Now()
					testenv.Output(b, check)
					checks = append(checks, time.Since(start))
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(median(keys), "key-ms")
				b.ReportMetric(median(settled), "all-files-ms")
				b.ReportMetric(median(checks), "check-ms")
				if b.ReportMetric(median(keys)/median(checks), "key/check"); len(keys) > 10 && median(keys) > median(checks) {
					b.Errorf("a key takes %.1f ms, and check %.1f ms", median(keys), median(checks))
				}
			})
		}
	}
}

// awaitIdle waits for the refresh that follows the last check, which a second open file brings about.
func (c *client) awaitIdle() {
	for len(c.buffers) > 1 && len(c.heard) == 0 {
		c.receive(func() string { return "a refresh" })
	}
	c.heard = nil
}

func (c *client) residentMiB() float64 {
	status := read(c.t, "/proc", strconv.Itoa(c.cmd.Process.Pid), "status")
	kib, _ := strconv.Atoi(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindStringSubmatch(status)[1])
	return float64(kib) / 1024
}

// BenchmarkMemory edits the one file of the 1,000 messages, or a small one that includes some of 50.
func BenchmarkMemory(b *testing.B) {
	b.Run("files=1", func(b *testing.B) { editOften(b, large(b, 1, true), "0.rho") })
	b.Run("files=50", func(b *testing.B) {
		c := large(b, 50, false)
		c.write(map[string]string{"app/app.rho": "namespace app.v1\ninclude \"../1.rho\"\nmessage Typed { a: u8 }\n"})
		c.record("app/wire.json", "app/app.rho")
		c.open("app/app.rho")
		editOften(b, c, "app/app.rho")
	})
}

// editOften makes b.N edits, each to a text that the server has not seen, with a request after each. It fails if memory grows.
func editOften(b *testing.B, c *client, name string) {
	var sizes []float64
	for field := "a: u8"; b.Loop(); {
		// In turn a break with a fix, a mistake with one, and a valid schema.
		next := fmt.Sprintf([]string{"a: u8  b%d: u8", "a: u8  b%d: Pont", "a: u8 /* %d */"}[len(sizes)%3], len(sizes))
		at := strings.Index(c.text(name), field)
		c.splice(name, at, at+len(field), next)
		c.settle(name)
		c.try("textDocument/"+[]string{"hover", "completion", "codeAction", "inlayHint"}[len(sizes)%4], c.atOffset(name, at+len("a: ")))
		field, sizes = next, append(sizes, c.residentMiB())
	}
	tenth := max(len(sizes)/10, 1)
	middle := func(part []float64) float64 { return slices.Sorted(slices.Values(part))[len(part)/2] }
	early, late := middle(sizes[:tenth]), middle(sizes[len(sizes)-tenth:])
	b.ReportMetric(early, "first-tenth-MiB")
	b.ReportMetric(late, "last-tenth-MiB")
	if b.ReportMetric(slices.Max(sizes), "peak-MiB"); len(sizes) >= 1000 && late > 1.1*early {
		b.Errorf("memory grew from %.1f MiB to %.1f MiB", early, late)
	}
}
