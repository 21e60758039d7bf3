package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/rules-rho/rules_rho/examples/motor/gateway"
	"github.com/rules-rho/rules_rho/examples/motor/motorv1"
	"github.com/rules-rho/rules_rho/rho/link"
)

func tour(ctx context.Context, conn *link.Conn, line *faultyLine, url string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()

	samples := 0
	if err := printUntil(ctx, conn, func(motorv1.Telemetry) bool { samples++; return samples == 3 }); err != nil {
		return err
	}
	board := motorv1.NewMaintenanceLinkClient(conn)
	if err := update(ctx, board); err != nil {
		return err
	}
	if err := post(ctx, url+"/SetSpeed", `{"rpm": 9000}`, http.StatusUnprocessableEntity); err != nil {
		return err
	}

	fmt.Println("The line will damage the next answer. Were the call to run again, previous_rpm would be 3000.")
	before := conn.ChannelStats()
	line.damageNextAnswer()
	if err := post(ctx, url+"/SetSpeed", `{"rpm": 3000}`, http.StatusOK); err != nil {
		return err
	}
	after := conn.ChannelStats()
	fmt.Printf("Frames lost: %d. Calls repeated: %d.\n\n", after.Lost-before.Lost, after.Repeats-before.Repeats)
	if err := printUntil(ctx, conn, func(sample motorv1.Telemetry) bool { return sample.Rpm == 3000 }); err != nil {
		return err
	}

	fmt.Println("\nThe board's log:")
	_, err := board.ReadLog(ctx, motorv1.ReadLogRequest{}, os.Stdout)
	return err
}

func update(ctx context.Context, board motorv1.MaintenanceService) error {
	image := bytes.Repeat([]byte("firmware"), 1000)
	written, err := board.Update(ctx, motorv1.UpdateRequest{}, bytes.NewReader(image))
	if err != nil {
		return err
	}
	fmt.Printf("\nUploaded an image of %d bytes, with the CRC-32 %08x.\n", written.Size, written.Crc)
	if want := crc32.ChecksumIEEE(image); written.Crc != want {
		return fmt.Errorf("expected the CRC-32 %08x", want)
	}
	return nil
}

func printUntil(ctx context.Context, conn *link.Conn, done func(motorv1.Telemetry) bool) error {
	for sample := range gateway.Telemetry(ctx, conn) {
		fmt.Println(gateway.Describe(sample))
		if done(sample) {
			return nil
		}
	}
	return fmt.Errorf("telemetry stopped: %w", errors.Join(conn.Err(), ctx.Err()))
}

func post(ctx context.Context, url, body string, wantStatus int) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	fmt.Printf("\nPOST %s %s\n%s %s\n\n", request.URL.Path, body, response.Status, bytes.TrimSpace(answer))
	if err == nil && response.StatusCode != wantStatus {
		return fmt.Errorf("expected the status %d", wantStatus)
	}
	return err
}
