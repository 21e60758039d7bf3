// Edge calls a node, and writes all the bytes that it receives to its standard output.
//
//	edge NODE SCHEMA
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"time"

	"github.com/rules-rho/rules_rho/rho/link"
)

// want compares values, as Println shows them, with a text.
func want(text string, values ...any) {
	if got := fmt.Sprintln(values...); got != text+"\n" {
		log.Panicf("got %swant %s", got, text)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	node := exec.CommandContext(ctx, os.Args[1])
	node.Stderr = os.Stderr
	stream := struct {
		io.Reader
		io.WriteCloser
	}{must(node.StdoutPipe()), must(node.StdinPipe())}
	want("<nil>", node.Start())
	conn := link.NewConn(stream, link.Options{OnBytes: func(data []byte) { must(os.Stdout.Write(data)) }})

	checkCodec()
	checkFrames()
	checkCalls(ctx, conn)
	checkHTTP(ctx, conn)
	checkDynamic(ctx, conn, os.Args[2])
	checkServing(ctx)

	stats := conn.Stats()
	want("true true", stats == link.Stats{stats.Sent, stats.Received, 1, 0, 0}, conn.State() == link.Up)
	want("<nil>", stream.Close())
	<-conn.Done()
	want("<nil>", node.Wait())
}
