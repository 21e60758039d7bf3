// Package gateway puts a motor controller's rpcs on HTTP, and reads its telemetry.
package gateway

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net"
	"net/http"
	"time"

	"github.com/rules-rho/rules_rho/examples/motor/motorv1"
	"github.com/rules-rho/rules_rho/rho/link"
)

// callTimeout ends a call whose frame was lost. The slowest rpc, Stop, takes up to 6 s.
const callTimeout = 10 * time.Second

// Serve answers POST /motor/SetSpeed and the rest until ctx ends, and then
// lets the calls under way finish.
func Serve(ctx context.Context, listener net.Listener, conn *link.Conn) error {
	mux := http.NewServeMux()
	motorv1.RegisterMotorService(mux, "/motor", motorv1.NewMotorLinkClient(conn))
	motorv1.RegisterMaintenanceService(mux, "/motor", motorv1.NewMaintenanceLinkClient(conn))

	server := &http.Server{
		Handler:      guard(mux),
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

// guard gives each call a deadline, and keeps web pages from driving the motor
// through a browser on this machine. Browsers put an Origin on every POST, and
// the gateway has no page of its own.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Origin") != "" {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprintln(w, `{"error":"cross-origin requests are refused"}`)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), callTimeout)
		defer cancel()
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// Telemetry yields each sample as it arrives, until ctx or the link ends.
func Telemetry(ctx context.Context, conn *link.Conn) iter.Seq[motorv1.Telemetry] {
	return func(yield func(motorv1.Telemetry) bool) {
		subscription := conn.Subscribe(motorv1.TelemetryEventID, 16)
		defer subscription.Close()
		defer context.AfterFunc(ctx, subscription.Close)()
		for frame := range subscription.Frames() {
			// Another version of the schema may use the same id.
			var sample motorv1.Telemetry
			if sample.UnmarshalBinary(frame.Payload) == nil && !yield(sample) {
				return
			}
		}
	}
}

// Describe formats a sample as one line.
func Describe(sample motorv1.Telemetry) string {
	return fmt.Sprintf("%7.1f s  %5d of %5d rpm  %v", float64(sample.UptimeMs)/1000, sample.Rpm, sample.TargetRpm, sample.Phase)
}
