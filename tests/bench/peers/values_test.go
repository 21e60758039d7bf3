package peers

import (
	"math/rand/v2"

	rho "github.com/rules-rho/rules_rho/tests/bench/peers/generated/bench/v1"
	"github.com/rules-rho/rules_rho/tests/bench/peers/generated/pb"
)

// A sample is one value, in each codec's type. Only Small and Large are written by hand.
type sample struct {
	name      string
	rho, hand binaryCodec
	proto     vtCodec
}

func samples() []sample {
	return []sample{small(), large(), mixed(), path()}
}

func small() sample {
	return sample{
		"Small",
		&rho.Small{AtMs: 123456, Amps: 1.5, Rpm: 3000, Health: rho.HealthDEGRADED},
		&handSmall{123456, 1.5, 3000, 1},
		&pb.Small{AtMs: 123456, Amps: 1.5, Rpm: 3000, Health: pb.Health_DEGRADED},
	}
}

func large() sample {
	const atUs, label = 1_700_000_000_000_000, "left wheel"
	random, motor := rand.New(rand.NewPCG(1, 2)), small()
	ours := &rho.Large{AtUs: atUs, Label: rho.MustString16(label), Motor: *motor.rho.(*rho.Small)}
	theirs := &pb.Large{AtUs: atUs, Label: label, Motor: motor.proto.(*pb.Small)}
	for i := range ours.Volts {
		ours.Volts[i] = 24 * random.Float32()
		theirs.Volts = append(theirs.Volts, ours.Volts[i])
	}
	for i := range ours.Counts {
		// A 12-bit converter's readings.
		ours.Counts[i] = int16(random.IntN(4096) - 2048)
		theirs.Counts = append(theirs.Counts, int32(ours.Counts[i]))
	}
	hand := &handLarge{atUs: atUs, volts: ours.Volts, counts: ours.Counts, motor: *motor.hand.(*handSmall)}
	copy(hand.label[:], label)
	return sample{"Large", ours, hand, theirs}
}

func mixed() sample {
	return sample{
		name: "Mixed",
		rho: &rho.Mixed{
			From: rho.Address{Area: 3, Node: 700}, Flags: 0x81, AtMs: 123456, Health: rho.HealthDEGRADED, Enabled: true,
			Trim: -4, Volts: 24.1, Amps: 1.5, Joules: 5_000_000_000, Faults: 2, Watts: 36.15,
		},
		proto: &pb.Mixed{
			From: &pb.Address{Area: 3, Node: 700}, Flags: 0x81, AtMs: 123456, Health: pb.Health_DEGRADED, Enabled: true,
			Trim: -4, Volts: 24.1, Amps: 1.5, Joules: 5_000_000_000, Faults: 2, Watts: 36.15,
		},
	}
}

func path() sample {
	random := rand.New(rand.NewPCG(3, 4))
	points, weights, theirs := make([]rho.Point, 16), make([]uint16, 32), &pb.Path{}
	for i := range points {
		points[i] = rho.Point{X: random.Float32(), Y: random.Float32(), Z: random.Float32()}
		theirs.Points = append(theirs.Points, &pb.Point{X: points[i].X, Y: points[i].Y, Z: points[i].Z})
	}
	for i := range weights {
		weights[i] = uint16(random.IntN(1000))
		theirs.Weights = append(theirs.Weights, uint32(weights[i]))
	}
	return sample{name: "Path", rho: &rho.Path{Points: rho.MustPointList16(points...), Weights: rho.MustUint16List32(weights...)}, proto: theirs}
}
