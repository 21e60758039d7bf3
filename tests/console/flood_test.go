package console_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"testing"
	"time"
)

var (
	duration = flag.Duration("duration", 10*time.Minute, "how long BenchmarkFlood runs")
	rate     = flag.Int("rate", 5000, "its frames a second")
)

// BenchmarkFlood fails if a frame is lost on its way to the plots. It prints the memory at each tenth of the run.
func BenchmarkFlood(b *testing.B) {
	var figures map[string]float64
	for b.Loop() {
		command := script(b, "flood.mjs", fmt.Sprint(duration.Seconds()), fmt.Sprint(*rate))
		command.Stderr = os.Stderr
		out, err := command.Output()
		if err == nil {
			err = json.Unmarshal(out, &figures)
		}
		if err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}
	for unit, figure := range figures {
		b.ReportMetric(figure, unit)
	}
	if figures["lost"] != 0 || figures["unplotted"] != 0 {
		b.Errorf("frames went missing: %v", figures)
	}
}
