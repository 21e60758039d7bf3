//go:build linux

// Lab plays a board on a pseudo-terminal, for the console's tests and its benchmark.
//
//	lab DEVICE
//
// DEVICE is a link that it makes while it is plugged in. Each line of its input is a command, which it answers with "ok".
// It also prints each request that it serves.
//
//	plug FORMAT SCHEMA BUILD    boot as a plain link (1) or a channel (2)
//	unplug
//	send MESSAGE JSON           publish a message, in range or not
//	frame ID HEX                publish any payload
//	raw HEX                     put bytes on the line
//	lose, damage                spoil the next event or answer on a channel
//	flood MESSAGE RATE COUNT    publish waves, with a count in the field n
package main

import (
	"bufio"
	"context"
	"encoding/hex"
	"fmt"
	"log"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

type board struct {
	schema *schema.Schema
	line   *line
	conn   *link.Conn
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	device, b := os.Args[1], &board{}
	commands := bufio.NewScanner(os.Stdin)
	commands.Buffer(nil, 1<<20)
	for commands.Scan() {
		verb, rest, _ := strings.Cut(commands.Text(), " ")
		first, rest, _ := strings.Cut(rest, " ")
		switch verb {
		case "plug":
			path, build, _ := strings.Cut(rest, " ")
			b.plug(device, first == "2", path, build)
		case "unplug":
			check(os.Remove(device))
			_ = b.conn.Close()
		case "send":
			message := dynamic.New(must(b.schema.Message(first)))
			check(message.UnmarshalJSON([]byte(rest)))
			b.publish(message)
		case "frame":
			check(b.conn.Send(context.Background(), uint16(must(strconv.ParseUint(first, 0, 16))), must(hex.DecodeString(rest))))
		case "raw":
			must(b.line.Write(must(hex.DecodeString(first))))
		case "lose", "damage":
			b.line.spoilNext(verb)
		case "flood":
			rate, count, _ := strings.Cut(rest, " ")
			b.flood(must(b.schema.Message(first)), must(strconv.Atoi(rate)), must(strconv.Atoi(count)))
		default:
			log.Fatalf("there is no command %q", verb)
		}
		fmt.Println("ok")
	}
}

func (b *board) plug(device string, isChannel bool, path, build string) {
	b.schema, b.line = must(schema.Load(path)), openLine(device)
	options := link.Options{Mux: serve(b.schema), FrameFormat: 1}
	if isChannel {
		options = link.Options{Mux: options.Mux, Node: &link.NodeOptions{Build: build}}
	}
	b.conn = link.NewConn(b.line, options)
	listen(b.schema, b.conn)
}

func (b *board) publish(message *dynamic.Message) {
	check(b.conn.Send(context.Background(), message.Type().ID, must(message.MarshalBinary())))
}

// flood sends a sine, noise, a sawtooth and a state. The sine has a spike, of one sample, in every 10,000.
func (b *board) flood(t *schema.Message, rate, count int) {
	message, began := dynamic.New(t), time.Now()
	for n := range count {
		if early := time.Until(began.Add(time.Duration(n) * time.Second / time.Duration(rate))); early > time.Millisecond {
			time.Sleep(early)
		}
		sine := math.Sin(float64(n) / 2000)
		if n%10_000 == 1234 {
			sine = 5
		}
		for field, value := range map[string]any{"n": n, "sine": sine, "noise": int16(uint32(n*n) * 2654435761 >> 20), "saw": n % 7000, "mode": n / 9000 % 2} {
			check(message.Set(field, value))
		}
		b.publish(message)
	}
}
