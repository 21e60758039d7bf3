// Package gateway puts a motor controller's rpcs and telemetry on HTTP, and tells it the time.
package gateway

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log"
	"net"
	"net/http"
	"path"
	"slices"
	"time"

	"github.com/rules-rho/rules_rho/examples/motor/motorv1"
	"github.com/rules-rho/rules_rho/rho/link"
)

// callTimeout ends a call to a board that has gone. The slowest rpc, Stop, takes up to 6 s.
const callTimeout = 10 * time.Second

type clock struct{}

func (clock) GetTime(context.Context, motorv1.GetTimeRequest) (motorv1.GetTimeResponse, error) {
	return motorv1.GetTimeResponse{UnixS: uint32(time.Now().Unix())}, nil
}

// Mux returns what the board may call, for the options of its link.
func Mux() *link.Mux {
	mux := new(link.Mux)
	motorv1.ServeClock(mux, clock{})
	return mux
}

// Serve answers POST /motor/SetSpeed and the rest until ctx ends, and then
// lets the calls under way finish.
func Serve(ctx context.Context, listener net.Listener, conn *link.Conn) error {
	mux := http.NewServeMux()
	motorv1.RegisterMotorService(mux, "/motor", motorv1.NewMotorLinkClient(conn))
	motorv1.RegisterMaintenanceService(mux, "/motor", motorv1.NewMaintenanceLinkClient(conn))

	server := &http.Server{
		Handler:      guard(ctx, mux),
		ReadTimeout:  5 * time.Second,
		WriteTimeout: 2 * callTimeout,
		IdleTimeout:  time.Minute,
	}
	stopped := make(chan error, 1)
	defer context.AfterFunc(ctx, func() { stopped <- server.Shutdown(context.Background()) })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return <-stopped
}

// guard gives each call a deadline, ends each stream with ctx, and keeps web
// pages from driving the motor through a browser on this machine. Browsers put
// an Origin on every POST, and the gateway has no page of its own.
func guard(ctx context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Origin") != "" {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprintln(w, `{"error":"cross-origin requests are refused"}`)
			return
		}
		serving, cancel := context.WithCancel(r.Context())
		defer cancel()
		if slices.Contains([]string{"Telemetry", "Update", "ReadLog"}, path.Base(r.URL.Path)) {
			defer context.AfterFunc(ctx, cancel)()
		} else {
			serving, cancel = context.WithTimeout(serving, callTimeout)
			defer cancel()
		}
		next.ServeHTTP(w, r.WithContext(serving))
	})
}

// Telemetry yields each sample as it arrives, until ctx or the link ends, or the board turns out to have another layout.
func Telemetry(ctx context.Context, conn *link.Conn) iter.Seq[motorv1.Telemetry] {
	return func(yield func(motorv1.Telemetry) bool) {
		for sample, err := range motorv1.NewMotorLinkClient(conn).Telemetry(ctx) {
			if err != nil && ctx.Err() == nil {
				log.Printf("telemetry: %v", err)
			}
			if err == nil && !yield(sample) {
				return
			}
		}
	}
}

// Describe formats a sample as one line.
func Describe(sample motorv1.Telemetry) string {
	return fmt.Sprintf("%7.1f s  %5d of %5d rpm  %v", float64(sample.UptimeMs)/1000, sample.Rpm, sample.TargetRpm, sample.Phase)
}
