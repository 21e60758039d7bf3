package emulate

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestTextsAreFoundInOrderHoweverTheStreamIsCut(t *testing.T) {
	const stream = "boot\x00 rea ready, ready\ndone"
	for _, c := range []struct {
		texts   []string
		missing string
	}{
		{[]string{"boot", "ready", "done"}, ""},
		{[]string{"ready", "ready\nd"}, ""},
		{[]string{"ready", "ready", "ready"}, "ready"},
		{[]string{"done", "boot"}, "boot"},
		{[]string{"boot", "oot"}, "oot"},
	} {
		for size := 1; size <= len(stream); size++ {
			done := false
			w := watcher{awaited: c.texts, done: func() { done = true }}
			for at := 0; at < len(stream); at += size {
				_, _ = w.Write([]byte(stream[at:min(at+size, len(stream))]))
			}
			if missing := strings.Join(w.awaited, ""); missing != c.missing || done != (c.missing == "") {
				t.Errorf("%q in writes of %d: awaits %q and done is %v, want %q", c.texts, size, missing, done, c.missing)
			}
		}
	}
}

func TestAnAddressThatIsNoLocalSocketIsRefused(t *testing.T) {
	for address, want := range map[string]string{
		"5555":            "write tcp://127.0.0.1:PORT or unix://PATH",
		"unix://":         "write tcp://127.0.0.1:PORT or unix://PATH",
		"tcp://127.0.0.1": "missing port",
		"tcp://:no-port":  "not on loopback",
	} {
		if _, err := listen(address); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}

func TestARelativeSocketIsInTheUsersFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("BUILD_WORKING_DIRECTORY", "..")
	listener, err := listen("unix://uart")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if got := listener.Addr().String(); got != filepath.Join("..", "uart") {
		t.Errorf("it listens at %s", got)
	}
}
