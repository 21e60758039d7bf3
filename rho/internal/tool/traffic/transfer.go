package traffic

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/tool/output"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// A Transfer names the file of a call's upload or download, or neither. The path "-" stands for Stdin or Stdout.
type Transfer struct {
	Upload, Download string
	Stdin            io.Reader
	Stdout           io.Writer
	// Terminal, if set, gets a progress bar.
	Terminal io.Writer
}

// A transferFile is open for one of the two. Its size is -1 if that is not known.
type transferFile struct {
	io.Reader
	io.Writer
	size int64
}

const largestTransfer = 1 << 32

func (t Transfer) withFile(call func(transferFile) error) error {
	switch {
	case t.Download == "-":
		return call(transferFile{Writer: t.Stdout, size: -1})
	case t.Download != "":
		return output.Fill(t.Download, func(file io.Writer) error { return call(transferFile{Writer: file, size: -1}) })
	case t.Upload == "", t.Upload == "-":
		return call(transferFile{Reader: t.Stdin, size: -1})
	}
	file, err := os.Open(t.Upload)
	if err != nil {
		return err
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder, and --upload takes a file", t.Upload)
	case !info.Mode().IsRegular():
		return call(transferFile{Reader: file, size: -1})
	case info.Size() > largestTransfer:
		return fmt.Errorf("%s has %d bytes, and an upload may have 4 GiB", t.Upload, info.Size())
	default:
		return call(transferFile{Reader: file, size: info.Size()})
	}
}

// transfer first waits, within the timeout, for all that the transfer itself would wait for without end.
func (c Call) transfer(ctx context.Context, conn *link.Conn, rpc *schema.RPC, request *dynamic.Message, file transferFile) (response *dynamic.Message, err error) {
	peer, err := c.Peer.identify(ctx, conn, c.Timeout)
	if err != nil {
		return nil, err
	}
	if peer.FrameFormat == 1 {
		return nil, fmt.Errorf("%s: a transfer needs a channel, and %s is a plain link; firmware has a channel from RHO_CHANNEL_DEFINE", rpc, c.Peer.Address)
	}
	if _, err := c.Peer.describe(ctx, conn, c.Timeout); err != nil {
		return nil, err
	}
	bar := newProgress(c.Transfer.Terminal, rpc.Name, file.size)
	if rpc.Transfer() == schema.Upload {
		response, err = dynamic.Upload(ctx, conn, rpc, request, io.TeeReader(file, bar))
	} else {
		response, err = dynamic.Download(ctx, conn, rpc, request, io.MultiWriter(file, bar))
	}
	bar.end(err == nil)
	if errors.Is(err, context.Canceled) {
		// This lets the cancellation out before the link closes. The node would otherwise wait until it times out.
		time.Sleep(min(2*conn.ChannelStats().RoundTrip, time.Second) + 50*time.Millisecond)
		return nil, fmt.Errorf("%s: interrupted, and the transfer is cancelled", rpc)
	}
	return response, c.explain(err, conn, rpc)
}

// progress counts what is written to it. It takes no more after its end, as an upload's reader may outlast the call.
type progress struct {
	mu       sync.Mutex
	bar      *progressbar.ProgressBar
	terminal io.Writer
}

func newProgress(terminal io.Writer, name string, size int64) *progress {
	if terminal == nil || size == 0 {
		return &progress{}
	}
	return &progress{terminal: terminal, bar: progressbar.NewOptions64(size,
		progressbar.OptionSetWriter(terminal), progressbar.OptionSetDescription(name), progressbar.OptionSetWidth(20),
		progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionUseIECUnits(true),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionSetRenderBlankState(true),
	)}
}

func (p *progress) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		// A bar that cannot be drawn, or a file that has grown, is no reason to fail.
		_ = p.bar.Add(len(data))
	}
	return len(data), nil
}

func (p *progress) end(succeeded bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar == nil {
		return
	}
	if succeeded {
		_ = p.bar.Finish()
	}
	p.bar = nil
	fmt.Fprintln(p.terminal)
}
