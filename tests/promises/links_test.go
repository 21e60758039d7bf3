package promises_test

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/cnode"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/link"
)

var fromGit = flag.Bool("from-git", false, "also build each release from its commit, and pair its programs with today's")

// transcript accounts for every byte that a host sent in format 1. The first tx_id is random, so they are
// counted from it. The frames are sorted, since the edge makes some calls in the order of a map.
func transcript(t *testing.T, sent []byte) string {
	var frames []string
	var txIDs []int
	zeros := 0
	for piece := range bytes.SplitAfterSeq(sent, []byte{0}) {
		if len(bytes.Trim(piece, "\x00")) == 0 {
			zeros += len(piece)
			continue
		}
		frame, err := link.Unframe(bytes.Clone(piece))
		if again, _ := link.AppendFrame(nil, frame); err != nil || !bytes.Equal(again, piece) {
			t.Fatalf("%x is no frame of format 1: %v", piece, err)
		}
		frames = append(frames, fmt.Sprintf("after %d zeros: id=%d payload=%x\n", zeros, frame.MsgID, frame.Payload))
		txIDs, zeros = append(txIDs, int(frame.TxID)), 0
	}
	for i := range slices.Backward(txIDs) {
		txIDs[i] = (txIDs[i] - txIDs[0] + 0xFFFF) % 0xFFFF
	}
	slices.Sort(frames)
	return fmt.Sprintf("%sthen %d zeros; tx_ids %v\n", strings.Join(frames, ""), zeros, txIDs)
}

// edgeSends returns the transcript of a project's edge, as it calls a node.
func (p project) edgeSends(t *testing.T, node project) string {
	dir := t.TempDir()
	tap := filepath.Join(dir, "tap")
	if err := os.WriteFile(tap, []byte("#!/bin/sh\ntee \"$0.sent\" | \"$0.node\"\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(node.path("node.exe"), tap+".node"); err != nil {
		t.Fatal(err)
	}
	testenv.Run(t, string(p), p.path("edge.exe"), tap, "schema/rover.rho")
	return transcript(t, []byte(read(t, tap+".sent")))
}

// commandSends returns what the command prints and sends, as it calls and then watches a node.
func commandSends(t *testing.T, rho string, node project) (report string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	for _, args := range [][]string{{"call", "Move", `{"steps": 30}`}, {"call", "Move", `{"steps": 101}`}, {"call", "Ping"}, {"monitor", "--json"}} {
		sent := make(chan []byte, 1)
		go func() {
			var heard bytes.Buffer
			defer func() { sent <- heard.Bytes() }()
			line, err := listener.Accept()
			if err != nil {
				return
			}
			defer line.Close()
			board := exec.CommandContext(t.Context(), node.path("node.exe"))
			board.Stdin, board.Stdout = io.TeeReader(line, &heard), line
			if args[0] == "monitor" {
				// The node takes one call from elsewhere, and then the line hangs up.
				request, _ := link.AppendFrame(nil, link.Frame{MsgID: 0x7001, TxID: 1, Payload: []byte{2}})
				board.Stdin = bytes.NewReader(request)
			}
			_, _ = board.Run(), line.(*net.TCPConn).CloseWrite()
			_, _ = io.Copy(&heard, line)
		}()
		command := exec.CommandContext(t.Context(), rho, append([]string{"protocol", args[0], "-s", node.path("schema/rover.rho"), "tcp://" + listener.Addr().String()}, args[1:]...)...)
		if args[0] == "call" {
			command.Args = append(command.Args, "--timeout=1m")
		}
		printed, _ := command.Output()
		report += fmt.Sprintf("%s: status %d\n%s%s", args, command.ProcessState.ExitCode(), unpromisedKeys.ReplaceAll(printed, nil), transcript(t, <-sent))
	}
	return report
}

var unpromisedKeys = regexp.MustCompile(`"(time|error)":"[^"]*",`)

// checkSentBytes holds today's hosts to what the release's sent on a plain link, with each project's node.
func checkSentBytes(t *testing.T, r release, rho string, projects map[string]project) {
	sends := func(p project, rho string, node project) string {
		return p.edgeSends(t, node) + commandSends(t, rho, node)
	}
	commands, recorder := map[string]string{"released": rho, "today's": rho}, "today's"
	if projects = maps.Clone(projects); *fromGit {
		recorder = "the release's own"
		projects[recorder], commands[recorder] = buildFromGit(t, r)
	}
	record := func() string { return sends(projects[recorder], commands[recorder], projects[recorder]) }
	if _, err := os.Stat(r.path("recorded/sent.txt")); err != nil && *fromGit {
		testenv.WriteFiles(t, r.path("recorded"), map[string]string{"sent.txt": record()})
	}
	want := read(t, r.recorded(t, "sent.txt", record))
	for host := range projects {
		for node := range projects {
			if got := sends(projects[host], commands[host], projects[node]); got != want {
				t.Errorf("the %s host, with the %s node, gave:\n%s\nand the release gave:\n%s", host, node, got, want)
			}
		}
	}
}

// buildFromGit returns a project that has nothing of today's in it, and the release's command.
func buildFromGit(t *testing.T, r release) (p project, rho string) {
	tree := t.TempDir()
	testenv.Run(t, root, "git", "archive", "--output", filepath.Join(tree, "tree.tar"), filepath.Base(string(r)))
	testenv.Run(t, tree, "tar", "-xf", "tree.tar")
	rho = filepath.Join(tree, "rho.exe")
	testenv.Run(t, tree, "go", "build", "-o", rho, "./rho/cmd/rho")
	p = newProject(t, r, tree)
	p.generate(t, r, rho)
	p.build(t, rho)
	return p, rho
}

// channelMain takes the place of the release's link. It is mute until it hears something, so the first call goes in format 1.
const channelMain = `
#include "host.h"

static bool heard;
static bool write_once_heard(const uint8_t *bytes, size_t size, void *user) { return !heard || host_write(bytes, size, user); }
static const rho_link_id ids = {0x0300, 0, RHO_LINK_IDS};
RHO_CHANNEL_DEFINE_WITH(uart, ROVER_V2_MAX_LINK_SIZE, 0, .write = write_once_heard, .ids = &ids);

int main(void) {
    assert(rho_channel_init(&uart) == ROBOHUB_OK);
    assert(GetMode_subscribe(get_mode, NULL) == ROBOHUB_OK && SetMode_subscribe(set_mode, NULL) == ROBOHUB_OK);
    assert(GetSerial_subscribe(get_serial, "R-42") == ROBOHUB_OK && Move_subscribe(move, NULL) == ROBOHUB_OK);
    rho_channel_poll(&uart, host_now_ms());
    assert(poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, -1) == 1);
    heard = write_out((const uint8_t *)"booted\r\n", 8, NULL);
    while (host_poll(&uart, 1000)) {
        if (later_tx != 0) finish_move();
    }
    return 0;
}
`

// withChannel returns a project whose node has the release's handlers on a channel.
func (p project) withChannel(t *testing.T) project {
	handlers, _, _ := strings.Cut(read(t, p.path("node/main.c")), "static uint8_t queue[")
	channel := project(cnode.New(t, map[string]string{"any.rho": "message Unused {}"}).Dir)
	testenv.WriteFiles(t, string(channel), map[string]string{"main.c": handlers + channelMain})
	args := []string{"-std=c99", "-D_POSIX_C_SOURCE=200809L", "-Igenerated/c", "-Iruntime/include", "-Inode", "-o", channel.path("node.exe"), channel.path("main.c")}
	testenv.Run(t, string(p), "gcc", append(args, slices.DeleteFunc(filesUnder(t, string(p), "*.c"), func(name string) bool { return name == "node/main.c" })...)...)
	return channel
}
