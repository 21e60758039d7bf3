package services_test

import (
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"runtime"
	"testing"
	"testing/iotest"

	lab "github.com/rules-rho/rules_rho/tests/services/labv1"
)

var anUpdate = lab.UpdateRequest{Size: 7, Slot: 2}

// transferBothWays uploads and downloads, and checks each against the bytes themselves.
func transferBothWays(t *testing.T, client lab.MotorService, size int64) {
	t.Helper()
	want, _ := summarise(noise(size))
	if got, err := client.Update(patient(t), anUpdate, noise(size)); got != want || err != nil {
		t.Errorf("an upload of %d gave %v, %v", size, got, err)
	}
	sum := crc32.NewIEEE()
	if got, err := client.ReadLog(patient(t), lab.ReadLogRequest{Size: want.Size}, sum); got.Size != want.Size || sum.Sum32() != want.Crc || err != nil {
		t.Errorf("a download of %d gave %v, %v", size, got, err)
	}
}

func TestTransfersCarryTheirBytes(t *testing.T) {
	overEachRoute(t, func(t *testing.T, reach route) {
		client := reach(t, motor{})
		for _, size := range []int64{0, 1, 128, 65536, 300001} {
			transferBothWays(t, client, size)
		}
		if _, err := client.Update(patient(t), lab.UpdateRequest{Slot: 3}, iotest.ErrReader(errBroken)); !errors.Is(err, lab.ErrRange) {
			t.Error(err)
		}
	})
}

func TestOneLargeWriteIsDownloaded(t *testing.T) {
	overEachRoute(t, func(t *testing.T, reach route) {
		want, _ := io.ReadAll(noise(1<<20 + 1))
		var got bytes.Buffer
		_, err := reach(t, motor{readLog: func(_ context.Context, _ lab.ReadLogRequest, data io.Writer) (lab.ReadLogResponse, error) {
			_, err := data.Write(want)
			return lab.ReadLogResponse{}, err
		}}).ReadLog(patient(t), lab.ReadLogRequest{}, &got)
		if err != nil || !bytes.Equal(got.Bytes(), want) {
			t.Error(got.Len(), err)
		}
	})
}

// failing fails each transfer after as many bytes as its request says.
var failing = motor{
	update: func(_ context.Context, request lab.UpdateRequest, data io.Reader) (lab.UpdateResponse, error) {
		at, _ := io.CopyN(io.Discard, data, int64(request.Size))
		return lab.UpdateResponse{}, lab.UpdateError{At: uint64(at), Sector: request.Slot}
	},
	readLog: func(_ context.Context, request lab.ReadLogRequest, data io.Writer) (lab.ReadLogResponse, error) {
		at, _ := io.Copy(data, noise(int64(request.Size)))
		return lab.ReadLogResponse{}, lab.ReadLogError{At: uint64(at)}
	},
}

func TestATransferEndsWithTheRPCsError(t *testing.T) {
	overEachRoute(t, func(t *testing.T, reach route) {
		client := reach(t, failing)
		for _, at := range []uint64{0, 5000} {
			var updateErr lab.UpdateError
			_, err := client.Update(patient(t), lab.UpdateRequest{Size: uint32(at), Slot: 2}, noise(1<<32))
			if !errors.As(err, &updateErr) || updateErr != (lab.UpdateError{At: at, Sector: 2}) {
				t.Error(err)
			}
			var logErr *lab.ReadLogError
			if _, err = client.ReadLog(patient(t), lab.ReadLogRequest{Size: at}, io.Discard); !errors.As(err, &logErr) || logErr.At != at {
				t.Error(err)
			}
		}
	})
}

func TestATransferThatTheCallerEndsFailsAtBothEnds(t *testing.T) {
	overEachRoute(t, func(t *testing.T, reach route) {
		begun, seen := make(chan bool, 1), make(chan error, 1)
		client := reach(t, motor{
			update: func(_ context.Context, _ lab.UpdateRequest, data io.Reader) (lab.UpdateResponse, error) {
				begun <- true
				response, err := summarise(data)
				seen <- err
				return response, err
			},
			readLog: func(_ context.Context, _ lab.ReadLogRequest, data io.Writer) (lab.ReadLogResponse, error) {
				begun <- true
				_, err := io.Copy(data, noise(1<<32))
				seen <- err
				return lab.ReadLogResponse{}, err
			},
		})
		for _, cause := range []error{errBroken, context.Canceled} {
			for _, upload := range []bool{true, false} {
				ctx, cancel := context.WithCancel(patient(t))
				released := make(chan bool)
				var began bool
				end := func(p []byte) (int, error) {
					began = began || <-begun
					if errors.Is(cause, errBroken) {
						return 0, errBroken
					}
					// The call must end though a read is blocked.
					if cancel(); upload {
						<-released
					}
					return len(p), nil
				}
				var err error
				if upload {
					_, err = client.Update(ctx, anUpdate, io.MultiReader(noise(100000), readerFunc(end)))
				} else {
					_, err = client.ReadLog(ctx, lab.ReadLogRequest{}, writerFunc(end))
				}
				if theirs := await(t, seen); !errors.Is(err, cause) || theirs == nil {
					t.Errorf("%v, upload %v: the caller got %v, and the handler %v", cause, upload, err, theirs)
				}
				close(released)
				cancel()
			}
		}
	})
}

func TestMemoryDoesNotGrowWithATransfer(t *testing.T) {
	size := int64(1 << 30)
	if testing.Short() {
		size = 32 << 20
	}
	client := routes["HTTP1"](t, routes["HTTP1"](t, motor{}))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	transferBothWays(t, client, size)
	runtime.ReadMemStats(&after)
	// All that was ever allocated bounds the peak. Each piece costs net/http a few bytes.
	if allocated := int64(after.TotalAlloc - before.TotalAlloc); allocated > 2<<20+size/50 {
		t.Errorf("%d bytes each way allocated %d", size, allocated)
	}
}
