package traffic

import (
	"bufio"
	"cmp"
	"context"
	"io"
)

// Pipe runs a filter between two streams. Its output is buffered, and flushed
// whenever it waits for input, so a live stream is shown as it arrives. Once ctx
// ends, so does the filter, after a whole record, and the error is ctx's.
func Pipe(ctx context.Context, out io.Writer, in io.Reader, filter func(out io.Writer, in io.Reader) error) error {
	// Nothing interrupts a read of standard input, so that is left behind on a goroutine.
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() {
		_, err := io.Copy(writer, in)
		writer.CloseWithError(err)
	}()
	defer context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })()

	buffered := bufio.NewWriterSize(out, 64<<10)
	err := filter(buffered, flushingReader{reader, buffered})
	return cmp.Or(buffered.Flush(), ctx.Err(), err)
}

type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(data []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.in.Read(data)
}
