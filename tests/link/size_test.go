package link_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

const smallFirmware = "-std=c99 -Os -ffunction-sections -fdata-sections -Wl,--gc-sections -nostartfiles --specs=nano.specs -Iinclude"

// deepestCalls leads from a poll, through a response that is too large to
// send, to the failure that goes out in its place.
var deepestCalls = strings.Fields(`rho_link_poll robohub_core_event_publish_with_tx rho_receive_for_SetLevel
	rho_send_for_SetLevelResponse robohub_core_event_publish_with_tx on_event send_failure send_frame rho_frame_encode add_to_check`)

func TestFootprintOnCortexM0(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	build := slices.Concat(strings.Fields(smallFirmware), []string{"-mcpu=cortex-m0", "-Wl,-e,main", "one_rpc.c"},
		w.generate("one_rpc", "one_rpc.rho"), runtimeSources)
	hold := func(what string, size, budget int) {
		t.Logf("%s: %d bytes", what, size)
		if size > budget {
			t.Errorf("%s is over its budget of %d", what, budget)
		}
	}
	for _, c := range []struct {
		flag       string
		flash, ram int
	}{{"-fstack-usage", 2343, 896}, {"-flto", 2044, 896}, {"-DRHO_BUS_MAX_SUBSCRIPTIONS=4", 2343, 247}} {
		testenv.Run(t, w.dir, "arm-none-eabi-gcc", append(build, c.flag)...)
		flash, ram := imageSize(t, w.dir)
		hold("flash with "+c.flag, flash, c.flash)
		hold("RAM with "+c.flag, ram, c.ram)
	}

	frames := stackFrames(t, w.dir)
	stack := func(calls ...string) int {
		total, err := stackOf(frames, calls)
		if err != nil {
			t.Error(err)
		}
		return total
	}
	hold("stack of a poll", stack(deepestCalls...), 512)
	hold("stack of a feed", stack("rho_link_feed"), 64)
}

// imageSize measures a.out.
func imageSize(t *testing.T, dir string) (flash, ram int) {
	t.Helper()
	_, row, _ := strings.Cut(testenv.Run(t, dir, "arm-none-eabi-size", "a.out"), "\n")
	var text, data, bss int
	if _, err := fmt.Sscan(row, &text, &data, &bss); err != nil {
		t.Fatal(err)
	}
	return text + data, data + bss
}

func TestARenamedFunctionIsNotCountedAsNoStack(t *testing.T) {
	if total, err := stackOf(map[string]int{"poll": 48, "send": 16}, []string{"poll", "transmit"}); err == nil {
		t.Errorf("got %d bytes and no error", total)
	}
}

func stackOf(frames map[string]int, calls []string) (int, error) {
	total := 0
	for _, function := range calls {
		frame, found := frames[function]
		if !found {
			return 0, fmt.Errorf("%s has no stack frame; if it was renamed or inlined, correct the list of calls", function)
		}
		total += frame
	}
	return total, nil
}

// stackFrames reads what -fstack-usage wrote. A function that the compiler has split counts with all its parts.
func stackFrames(t *testing.T, dir string) map[string]int {
	t.Helper()
	frames, entry := map[string]int{}, regexp.MustCompile(`:(\w+)[.\w]*\t(\d+)\tstatic`)
	files, _ := filepath.Glob(filepath.Join(dir, "*.su"))
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range entry.FindAllStringSubmatch(string(text), -1) {
			size, _ := strconv.Atoi(match[2])
			frames[match[1]] += size
		}
	}
	return frames
}
