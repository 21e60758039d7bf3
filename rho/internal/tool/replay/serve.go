package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
)

// Serve plays the capture from its start to each program that connects, until ctx ends. It closes the listener.
// Tell is given what happens, one at a time.
func (s *Script) Serve(ctx context.Context, listener net.Listener, speed float64, tell func(news string)) error {
	var plays sync.WaitGroup
	defer plays.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer listener.Close()
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	var telling sync.Mutex
	for number := 1; ; number++ {
		socket, err := listener.Accept()
		if err != nil {
			return cmp.Or(ctx.Err(), err)
		}
		say := func(news string) {
			telling.Lock()
			defer telling.Unlock()
			tell(fmt.Sprintf("play %d: %s", number, news))
		}
		say("begun")
		plays.Add(1)
		go func() {
			defer plays.Done()
			if err := s.Play(ctx, socket, speed); err == nil {
				say("ended")
			} else if !errors.Is(err, context.Canceled) {
				say(err.Error())
			}
		}()
	}
}
