package dynamic_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"time"

	"github.com/rules-rho/rules_rho/examples/motor/motorv1"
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
		if rpm.(float32) <= 3000 {
			return response.Set("actual_rpm", rpm)
		}
		detail := dynamic.New(setSpeed.Error)
		if err := detail.Set("max_rpm", 3000); err != nil {
			return err
		}
		return &dynamic.Failure{Code: link.CodeInvalidArg, Detail: detail}
	})
	near, far := net.Pipe()
	node, conn := link.NewConn(far, link.Options{Mux: &mux}), link.NewConn(near, link.Options{})
	defer node.Close()
	defer conn.Close()

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for _, text := range []string{`{"rpm": 1200}`, `{"rpm": 5000}`} {
		request := dynamic.New(setSpeed.Request)
		if err := request.UnmarshalJSON([]byte(text)); err != nil {
			log.Fatal(err)
		}
		var failure *dynamic.Failure
		switch response, err := dynamic.Call(ctx, conn, setSpeed, request); {
		case errors.As(err, &failure):
			fmt.Println(failure.Code, failure.Detail)
		case err != nil:
			log.Fatal(err)
		default:
			fmt.Println(response)
		}
	}
	// Output:
	// {actual_rpm: 1200}
	// INVALID_ARG {max_rpm: 3000}
}

// A path reaches into lists, and chooses the arm of a union.
func ExampleMessage_Set() {
	s, err := schema.Open("testdata/motor.rho")
	if err != nil {
		log.Fatal(err)
	}
	planType, err := s.Message("Plan")
	if err != nil {
		log.Fatal(err)
	}
	plan := dynamic.New(planType)
	if err := errors.Join(plan.Set("steps", []dynamic.Arm{{Name: "mode", Value: "RUN"}, {}}), plan.Set("steps[1].speed", 900)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan)
	fmt.Println(plan.Get("steps[0].mode"))
	fmt.Println(plan.Get("steps[0].speed"))
	// Output:
	// {steps: [{mode: RUN}, {speed: 900}]}
	// RUN <nil>
	// <nil> Plan.steps[0]: the union does not hold the arm "speed"
}

// A generated struct and a dynamic message of the same schema convert both ways.
func ExampleMessage_CopyTo() {
	s, err := schema.Open("../../examples/motor/motorv1/motor.rho")
	if err != nil {
		log.Fatal(err)
	}
	telemetryType, err := s.Message("Telemetry")
	if err != nil {
		log.Fatal(err)
	}
	generated, message := motorv1.Telemetry{UptimeMs: 7}, dynamic.New(telemetryType)
	if err := errors.Join(message.CopyFrom(&generated), message.Set("rpm", -40), message.CopyTo(&generated)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(message)
	fmt.Println(generated.Rpm)
	// Output:
	// {uptime_ms: 7 ms, target_rpm: 0 rpm, rpm: -40 rpm, phase: STOPPED}
	// -40
}
