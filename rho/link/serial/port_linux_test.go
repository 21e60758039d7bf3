package serial

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/rules-rho/rules_rho/rho/link"
)

func TestAPortWorksWithManyFilesOpen(t *testing.T) {
	for range 1100 {
		defer must(os.Open(os.DevNull)).Close()
	}
	b := plugIn(t)
	b.checkEcho(b.dial(""))
}

func TestAPortIsRawAtAnyRate(t *testing.T) {
	for rate, name := range map[uint32]uint32{9600: unix.B9600, 921600: unix.B921600, 250000: unix.BOTHER, 74880: unix.BOTHER} {
		b := plugIn(t)
		left := b.settings()
		left.Iflag |= unix.ISTRIP | unix.IXOFF | unix.INLCR
		left.Cflag |= unix.CSTOPB | unix.CRTSCTS | unix.B300<<unix.IBSHIFT
		left.Cc[unix.VMIN] = 0
		if err := unix.IoctlSetTermios(b.fd, setSettings, &left); err != nil {
			t.Fatal(err)
		}
		b.checkEcho(b.dial(fmt.Sprint("@", rate)))
		got := b.settings()
		if got.Cflag&(unix.CBAUD|unix.CSTOPB|unix.CRTSCTS|unix.CLOCAL) != name|unix.CLOCAL || got.Ispeed != rate || got.Ospeed != rate {
			t.Errorf("at %d baud: %+v", rate, got)
		}
	}
}

func TestWhatIsNoPortIsRefused(t *testing.T) {
	if _, err := Dial(t.Context(), os.DevNull, link.Options{}); err == nil || !strings.Contains(err.Error(), "not a serial port") {
		t.Errorf("got %v", err)
	}
}

// abandonCall gives a call up once the writer has it, and has had a moment to write.
func abandonCall(t *testing.T, conn *link.Conn, size int) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	sent, result := conn.Stats().Sent, make(chan error)
	go func() {
		_, err := conn.Call(ctx, 1, 2, make([]byte, size))
		result <- err
	}()
	eventually(t, "the call was begun", func() bool { return conn.Stats().Sent > sent })
	time.Sleep(20 * time.Millisecond)
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
}

func TestCloseLeavesNothingRunningAndSendsNoAbandonedRequest(t *testing.T) {
	for name, c := range map[string]struct {
		size     int
		thenSend bool
	}{"half written": {60_000, false}, "in the kernel's queue": {3, false}, "with a frame behind it": {3, true}} {
		t.Run(name, func(t *testing.T) {
			b := plugIn(t)
			conn := b.dial("")
			// The far end takes 4 KiB unasked, which no flush reaches. What follows stays queued.
			if err := conn.Send(t.Context(), 5, make([]byte, 4200)); err != nil {
				t.Fatal(err)
			}
			abandonCall(t, conn, c.size)
			if c.thenSend {
				_ = conn.Send(t.Context(), 5, nil)
			}
			if err := conn.Close(); err != nil {
				t.Error(err)
			}
			stacks := make([]byte, 1<<20)
			eventually(t, "the link's goroutines ended", func() bool {
				return !strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "/rho/link.")
			})
			if ids := b.remainingIDs(); slices.Contains(ids, 1) {
				t.Errorf("the board got the frames %v", ids)
			}
		})
	}
}

func TestWhatSendWroteOutlastsClose(t *testing.T) {
	b := plugIn(t)
	conn := b.dial("")
	for id := range uint16(3) {
		if err := conn.Send(t.Context(), 5+id, make([]byte, 2000)); err != nil {
			t.Fatal(err)
		}
	}
	_ = conn.Close()
	if ids := b.remainingIDs(); !slices.Equal(ids, []uint16{5, 6, 7}) {
		t.Errorf("the board got the frames %v", ids)
	}
}

func TestARequestThatAStalledPortHadNoRoomForIsNeverSent(t *testing.T) {
	b := plugIn(t)
	near := b.open()
	conn := b.dial("")
	_ = unix.IoctlSetInt(near, unix.TCXONC, unix.TCOOFF)
	abandonCall(t, conn, 3)
	go func() {
		for conn.Stats().Sent < 2 && t.Context().Err() == nil {
			time.Sleep(time.Millisecond)
		}
		_ = unix.IoctlSetInt(near, unix.TCXONC, unix.TCOON)
	}()
	if err := conn.Send(patient(t), 5, nil); err != nil {
		t.Fatal(err)
	}
	if frame, err := link.NewReader(b).Next(); frame.MsgID != 5 {
		t.Errorf("got %x, %v", frame, err)
	}
}

func TestDrainingEndsOnAQueueThatStandsStill(t *testing.T) {
	left := 5
	if !awaitEmpty(func() int { left--; return left }, 0) {
		t.Error("gave up on a queue that moves")
	}
	if awaitEmpty(func() int { return 5 }, time.Millisecond) {
		t.Error("a queue that stands still counts as empty")
	}
}

func TestAPortThatIsHeldIsRefusedUntouched(t *testing.T) {
	for name, hold := range map[string]func(b board) (release func()){
		"by a link": func(b board) func() {
			conn := b.dial("")
			return func() { b.checkEcho(conn); _ = conn.Close() }
		},
		"by flock": func(b board) func() {
			fd := b.open()
			_ = unix.Flock(fd, unix.LOCK_SH)
			return func() { _ = unix.Flock(fd, unix.LOCK_UN) }
		},
		"by TIOCEXCL, after a link": func(b board) func() {
			_ = b.dial("").Close()
			fd := b.open()
			_ = unix.IoctlSetInt(fd, unix.TIOCEXCL, 0)
			return func() { _ = unix.IoctlSetInt(fd, unix.TIOCNXCL, 0) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := plugIn(t)
			release := hold(b)
			before := b.settings()
			// The first refusal must not release what it found.
			for range 2 {
				if _, err := Dial(t.Context(), b.device+"@9600", link.Options{}); !errors.Is(err, ErrInUse) || b.settings() != before {
					t.Fatalf("got %v, and the settings %+v", err, b.settings())
				}
			}
			release()
			b.checkEcho(b.dial("@9600"))
		})
	}
}

func TestBothLocksLastUntilClose(t *testing.T) {
	b := plugIn(t)
	other := b.open()
	locks := func() [2]bool {
		defer func() { _ = unix.Flock(other, unix.LOCK_UN) }()
		return [2]bool{unix.Flock(other, unix.LOCK_EX|unix.LOCK_NB) != nil, must(unix.IoctlGetUint32(other, unix.TIOCGEXCL)) != 0}
	}
	conn := b.dial("")
	held := locks()
	_ = conn.Close()
	if after := locks(); held != [2]bool{true, true} || after != [2]bool{} {
		t.Errorf("flock and TIOCEXCL were %v, and then %v", held, after)
	}
}

func TestTheFlagOfAHolderThatDiedIsNoLock(t *testing.T) {
	b := plugIn(t)
	// Only root could open the device after the death, so this is opened before.
	next := terminal(b.open())
	_ = unix.Close(int(must(openTerminal(b.device))))
	if err := next.claim(); err != nil {
		t.Error(err)
	}
}

func TestAChildInheritsNoPort(t *testing.T) {
	b := plugIn(t)
	b.dial("")
	if files := string(must(exec.Command("ls", "-l", "/proc/self/fd/").Output())); strings.Contains(files, b.device+"\n") {
		t.Error(files)
	}
}

// A daemon that took the port for its terminal would die of SIGHUP at an unplugging.
func TestAPortIsNoControllingTerminal(t *testing.T) {
	if os.Getenv("SERIAL_TEST_IS_DAEMON") == "" {
		daemon := exec.Command(must(os.Executable()), "-test.run=^"+t.Name()+"$")
		daemon.Env, daemon.SysProcAttr = append(os.Environ(), "SERIAL_TEST_IS_DAEMON=1"), &syscall.SysProcAttr{Setsid: true}
		if output, err := daemon.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
		return
	}
	plugIn(t).dial("")
	if _, err := os.Open("/dev/tty"); err == nil {
		t.Error("the daemon has a terminal")
	}
}

func TestUnpluggingSaysThatTheDeviceWentAway(t *testing.T) {
	for name, size := range map[string]int{"reading": 1, "writing": 60_000} {
		b := plugIn(t)
		conn := b.dial("")
		go func() {
			_, _ = b.Read(make([]byte, 1))
			_ = b.Close()
		}()
		_, err := conn.Call(patient(t), 1, 2, make([]byte, size))
		if !errors.Is(err, ErrGone) || errors.Is(err, io.EOF) || err.Error() != "the link is down: "+b.device+": the device went away" {
			t.Errorf("while %s: %v", name, err)
		}
	}
}

func TestEveryOpeningSettles(t *testing.T) {
	const settle = 150 * time.Millisecond
	device, states := filepath.Join(t.TempDir(), "tty"), make(chan link.State, 8)
	var conn *link.Conn
	for range 2 {
		b, began := plugIn(t), time.Now()
		if err := os.Symlink(b.device, device); err != nil {
			t.Fatal(err)
		}
		if conn == nil {
			options := link.Options{Redial: true, OnState: func(s link.State, _ error) { states <- s }}
			conn = must(Dialer{Settle: settle, DTR: LineOff, RTS: LineOn}.Dial(t.Context(), device, options))
			defer conn.Close()
		}
		if state := <-states; state != link.Up || time.Since(began) < settle {
			t.Fatalf("%v after %v", state, time.Since(began))
		}
		b.checkEcho(conn)
		_, _ = os.Remove(device), b.Close()
		<-states
	}
}

func TestGivingUpWhileSettlingReleasesThePort(t *testing.T) {
	b := plugIn(t)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := (Dialer{Settle: time.Hour}).Dial(ctx, b.device, link.Options{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	b.checkEcho(b.dial(""))
}

func TestALineThatIsNotChosenStays(t *testing.T) {
	const dtr, rts, cts = unix.TIOCM_DTR, unix.TIOCM_RTS, unix.TIOCM_CTS
	got := []int{withLines(dtr|rts|cts, LineOff, LineDefault), withLines(0, LineDefault, LineOn), withLines(rts, LineOn, LineOff)}
	if want := []int{rts | cts, rts, dtr}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
