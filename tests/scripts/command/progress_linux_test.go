package command_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func openTerminal(t *testing.T) (screen, terminal *os.File) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	must(t, err)
	t.Cleanup(func() { _ = screen.Close() })
	var number uint32
	for _, request := range []uintptr{syscall.TIOCSPTLCK, syscall.TIOCGPTN} {
		if _, _, errno := syscall.Syscall(syscall.SYS_IOCTL, screen.Fd(), request, uintptr(unsafe.Pointer(&number))); errno != 0 {
			t.Fatal(errno)
		}
	}
	terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	must(t, err)
	return screen, terminal
}

func TestAnUploadShowsItsProgressOnATerminal(t *testing.T) {
	s, err := schema.Load(pumpSchema)
	must(t, err)
	update, err := s.RPC("Update")
	must(t, err)
	mux := &link.Mux{}
	dynamic.HandleUpload(mux, update, func(_ context.Context, _, response *dynamic.Message, data io.Reader) error {
		size, _ := io.Copy(io.Discard, data)
		return response.Set("size", size)
	})
	address := peer(t, func(conn net.Conn) { <-link.NewConn(conn, link.Options{Mux: mux, Node: &link.NodeOptions{}}).Done() })
	image := filepath.Join(t.TempDir(), "image")
	must(t, os.WriteFile(image, make([]byte, 64<<10), 0o666))

	screen, terminal := openTerminal(t)
	r := startWith(t, func(cmd *exec.Cmd) {
		cmd.Args, cmd.Stderr, cmd.Env = []string{"rho", "protocol", "call", address, "Update", "--upload", image}, terminal, []string{"TERM=xterm"}
	})
	must(t, terminal.Close())
	shown, _ := io.ReadAll(screen)
	r.expectLine(`{"size":65536,`)
	if r.expectEnd(0); !strings.Contains(string(shown), "Update   0% |") || !strings.Contains(string(shown), "Update 100% |") {
		t.Errorf("the terminal got %q", shown)
	}
}
