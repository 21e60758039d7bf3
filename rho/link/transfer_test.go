package link_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/rules-rho/rules_rho/rho/link"
)

const uploadID, downloadID = 0x2000, 0x3000

// A store keeps what is uploaded, gives it back, and says how each transfer ended.
type store struct {
	data  []byte
	ended chan error
}

func storeMux() (*link.Mux, *store) {
	mux, _ := echoMux("!", nil)
	s := &store{ended: make(chan error, 8)}
	mux.HandleUpload(nil, "", uploadID, uploadID+1, func(_ context.Context, request []byte, data io.Reader) ([]byte, error) {
		if string(request) == "refuse" {
			return nil, &link.CallError{Code: link.CodeNoMem}
		}
		received, err := io.ReadAll(data)
		if err == nil {
			s.data = received
		}
		s.ended <- err
		return []byte("stored"), err
	})
	mux.HandleDownload(nil, "", downloadID, downloadID+1, func(_ context.Context, _ []byte, data io.Writer) ([]byte, error) {
		_, err := io.Copy(data, iotest.HalfReader(bytes.NewReader(s.data)))
		s.ended <- err
		return []byte("given"), err
	})
	return mux, s
}

func randomBytes(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func (l *line) roundTrip(s *store, data []byte) {
	l.t.Helper()
	response, err := l.host.Upload(patiently(l.t), uploadID, uploadID+1, nil, iotest.DataErrReader(bytes.NewReader(data)))
	if err != nil || string(response) != "stored" || <-s.ended != nil || !bytes.Equal(s.data, data) {
		l.t.Fatalf("uploading %d bytes: %q, %v", len(data), response, err)
	}
	var back bytes.Buffer
	response, err = l.host.Download(patiently(l.t), downloadID, downloadID+1, nil, &back)
	if err != nil || string(response) != "given" || <-s.ended != nil || !bytes.Equal(back.Bytes(), data) {
		l.t.Fatalf("downloading %d bytes: %d came, with %q, %v", len(data), back.Len(), response, err)
	}
}

func TestTransfersOfAnySizeSurviveLoss(t *testing.T) {
	l := newLine(t, link.Options{})
	mux, s := storeMux()
	l.plugNode(mux)
	random := rand.New(rand.NewPCG(1, 1))
	l.setLoss(func(bool, link.Frame) bool { return random.IntN(30) == 0 })
	for _, size := range []int{0, 1, 1023, 1024, 1025, 300_000} {
		l.roundTrip(s, randomBytes(size))
	}
}

func TestACancelledUploadFailsAtBothEndsWhileCallsGoOn(t *testing.T) {
	l := newLine(t, link.Options{})
	mux, s := storeMux()
	l.plugNode(mux)
	ctx, cancel := context.WithCancel(t.Context())
	stalled, feed := io.Pipe()
	defer feed.Close()
	ended := make(chan error)
	go func() {
		_, err := l.host.Upload(ctx, uploadID, uploadID+1, nil, stalled)
		ended <- err
	}()
	_, _ = feed.Write(randomBytes(5000))
	l.wantAnswer("meanwhile", "meanwhile!")
	cancel()
	wantError(t, <-ended, context.Canceled)
	if err := <-s.ended; err == nil {
		t.Error("the node took the upload for whole")
	}
	l.roundTrip(s, []byte("the next"))
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestATransferEndsWithTheErrorOfItsStreamOrItsHandler(t *testing.T) {
	l := newLine(t, link.Options{})
	mux, s := storeMux()
	l.plugNode(mux)
	l.roundTrip(s, randomBytes(500_000))

	_, err := l.host.Download(patiently(t), downloadID, downloadID+1, nil, failingWriter{})
	wantError(t, err, io.ErrShortWrite)
	_, err = l.host.Upload(patiently(t), uploadID, uploadID+1, nil, io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrUnexpectedEOF)))
	wantError(t, err, io.ErrUnexpectedEOF)
	if first, second := <-s.ended, <-s.ended; first == nil || second == nil {
		t.Errorf("the node's handlers ended with %v and %v", first, second)
	}
	_, err = l.host.Upload(patiently(t), uploadID, uploadID+1, []byte("refuse"), bytes.NewReader(randomBytes(500_000)))
	if failure := (*link.CallError)(nil); !errors.As(err, &failure) || failure.Code != link.CodeNoMem {
		t.Errorf("a refused upload gives %v", err)
	}
}

func TestATransferOnAPlainLinkSaysThatItNeedsAChannel(t *testing.T) {
	l := newLine(t, link.Options{})
	mux, _ := storeMux()
	l.plug(link.Options{Mux: mux})
	_, err := l.host.Upload(patiently(t), uploadID, uploadID+1, nil, strings.NewReader("image"))
	if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), "needs a channel") {
		t.Errorf("got %v", err)
	}
}
