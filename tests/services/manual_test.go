package services_test

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/link"
	motorv1 "github.com/rules-rho/rules_rho/tests/services/labv1"
)

func watch(ctx context.Context, motor motorv1.MotorService, show func(rpm int16)) error {
	ctx = motorv1.WithMissed(ctx, func(samples uint64) { log.Printf("missed %d", samples) })
	for sample, err := range motor.Telemetry(ctx) {
		if err != nil {
			return err
		}
		show(sample.Rpm)
	}
	return nil
}

func fetchLog(ctx context.Context, motor motorv1.MotorService, file *os.File) error {
	have, err := file.Seek(0, io.SeekEnd)
	if err == nil {
		_, err = motor.ReadLog(ctx, motorv1.ReadLogRequest{From: uint32(have)}, file)
	}
	return err
}

func play(edgeEnd, nodeEnd io.ReadWriteCloser, clock motorv1.ClockService, motor motorv1.MotorService) (edge, node *link.Conn) {
	var edgeMux, nodeMux link.Mux
	motorv1.ServeClock(&edgeMux, clock)
	motorv1.ServeMotor(&nodeMux, motor)
	return link.NewConn(edgeEnd, link.Options{Mux: &edgeMux}),
		link.NewConn(nodeEnd, link.Options{Mux: &nodeMux, Node: &link.NodeOptions{}})
}

func TestThisFileHasTheManualsCode(t *testing.T) {
	source, err := os.ReadFile("manual_test.go")
	blocks := testenv.CodeBlocks(t, "../../docs/services.md", "go")
	if err != nil || len(blocks) == 0 {
		t.Fatal(len(blocks), err)
	}
	for _, block := range blocks {
		if !strings.Contains(string(source), block) {
			t.Errorf("this is not tested:\n%s", block)
		}
	}
}

func TestTheManualsCode(t *testing.T) {
	const whole = "the first half, and the second"
	edgeEnd, nodeEnd := net.Pipe()
	edge, node := play(edgeEnd, nodeEnd, clock{}, motor{
		telemetry: counting(time.Millisecond),
		readLog: func(_ context.Context, request motorv1.ReadLogRequest, data io.Writer) (motorv1.ReadLogResponse, error) {
			_, err := io.WriteString(data, whole[request.From:])
			return motorv1.ReadLogResponse{}, err
		},
	})
	defer edge.Close()
	defer node.Close()
	client := motorv1.NewMotorLinkClient(edge)

	ctx, cancel := context.WithCancel(patient(t))
	if err := watch(ctx, client, func(int16) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}

	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"log": whole[:14]})
	file, err := os.OpenFile(filepath.Join(dir, "log"), os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	err = errors.Join(fetchLog(patient(t), client, file), file.Close())
	if text, _ := os.ReadFile(file.Name()); string(text) != whole || err != nil {
		t.Errorf("%q, %v", text, err)
	}
}
