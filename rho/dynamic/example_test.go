package dynamic_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"time"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func Example() {
	s, err := schema.Open("testdata/motor.rho")
	if err != nil {
		log.Fatal(err)
	}
	statusType, err := s.Message("motor.v1.Status")
	if err != nil {
		log.Fatal(err)
	}
	status := dynamic.New(statusType)
	if err := errors.Join(status.Set("mode", "RUN"), status.Set("rpm", 1200), status.Set("currents", []int{5, -5})); err != nil {
		log.Fatal(err)
	}
	fmt.Println(status)
	fmt.Println(status.Set("currents[1]", 40000))

	wire, _ := status.MarshalBinary()
	text, _ := status.MarshalJSON()
	fmt.Printf("%x\n%s\n", wire, text)
	// Output:
	// {mode: RUN, rpm: 1200, currents: [5, -5]}
	// Status.currents[1]: 40000 is out of range for i16
	// 01010000000000964402000500fbff0000
	// {"mode":1,"rpm":1200,"currents":[5,-5]}
}

func ExampleDecoder() {
	s, err := schema.Open("testdata/motor.rho")
	if err != nil {
		log.Fatal(err)
	}
	frame := link.Frame{MsgID: 513, Payload: []byte{1, 1, 0, 0, 0, 0, 0, 0x96, 0x44, 0, 0, 0, 0, 0, 0, 0, 0}}
	message, err := dynamic.NewDecoder(s).Decode(frame)
	if err != nil {
		log.Fatal(err)
	}
	rpm, _ := message.Get("rpm")
	fmt.Println(message.Type(), rpm)
	// Output: motor.v1.Status 1200
}

// A simulated node serves an rpc at one end of a link, and it is called from the other.
func ExampleCall() {
	s, err := schema.Open("testdata/motor.rho")
	if err != nil {
		log.Fatal(err)
	}
	setSpeed, err := dynamic.FindRPC(s, "SetSpeed")
	if err != nil {
		log.Fatal(err)
	}

	var mux link.Mux
	dynamic.Handle(&mux, setSpeed, func(_ context.Context, request, response *dynamic.Message) error {
		rpm, _ := request.Get("rpm")
		return response.Set("actual_rpm", min(rpm.(float32), 3000))
	})
	near, far := net.Pipe()
	node, conn := link.NewConn(far, link.Options{Mux: &mux}), link.NewConn(near, link.Options{})
	defer node.Close()
	defer conn.Close()

	request := dynamic.New(setSpeed.Request)
	if err := request.UnmarshalJSON([]byte(`{"rpm": 5000}`)); err != nil {
		log.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	fmt.Println(dynamic.Call(ctx, conn, setSpeed, request))
	// Output: {actual_rpm: 3000} <nil>
}
