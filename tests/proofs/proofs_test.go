package proofs_test

import (
	"slices"
	"strings"
	"testing"
)

const (
	frameC    = "rho/src/frame.c"
	frame2C   = "rho/src/frame2.c"
	linkC     = "rho/src/link.c"
	queueC    = "rho/src/channel_queue.c"
	protocolC = "protocol/protocol.c"

	folds = "add_to_check.1:3" // the bound of the loop that ends a check of format 1
)

func TestFrames(t *testing.T) {
	frame, packer := []string{"frame_proof.c", frameC}, []string{"packer.c", "any_crc32.c"}
	prove(t, newProject(t), []proof{{
		name: "unframer", quick: true, entry: "unframer_step", sources: frame, unwind: 3, loops: "add_to_check.0:9," + folds,
		bug: bug{frameC, "most = most < room ? most : room;", ""},
	}, {
		name: "framer", quick: true, entry: "encode_into_any_room", sources: frame, unwind: 7, loops: folds,
		bug: bug{frameC, "if (length > capacity)", "if (length > capacity + 1)"},
	}, {
		name: "round trip", entry: "write_and_read_back", sources: frame, unwind: 14, loops: folds,
		bug: bug{frameC, "frame->tx_id >> 8", "frame->tx_id >> 9"},
	}, {
		name: "crc", quick: true, entry: "crc32", sources: []string{"crc32_proof.c", "rho/src/crc32.c"}, unwind: 9,
		bug: bug{"rho/src/crc32.c", "0x3B6E20C8u", "0x3B6E20C9u"},
	}, {
		name: "crc with a large table", entry: "crc32", sources: []string{"crc32_proof.c", "rho/src/crc32.c"}, unwind: 9,
		flags: []string{"-DRHO_CRC32_LARGE_TABLE"},
		bug:   bug{"rho/src/crc32.c", "0x076DC419u", "0x076DC418u"},
	}, {
		name: "unframer 2", quick: true, entry: "unframer2_step", sources: []string{"unframer2.c", "any_crc32.c", frame2C}, unwind: 4,
		bug: bug{frame2C, "unframer->length + run <= unframer->capacity", "unframer->length < unframer->capacity"},
	}, {
		name: "packer step", entry: "packer_step", sources: packer, unwind: 32, loops: "pack.0:2,close_group.0:11",
		bug: bug{frame2C, "LONGEST_GROUP + 1 -", "LONGEST_GROUP + 2 -"},
	}, {
		name: "packer end", entry: "packer_end", sources: packer, unwind: 11,
		bug: bug{frame2C, "packer->next = next + 1;", "packer->next = next + 2;"},
	}, {
		name: "packer close", entry: "packer_close", sources: packer, unwind: 5, loops: "close_group.0:10",
		bug: bug{frame2C, "packer->zeros >> 3,", "(packer->zeros + 7) >> 3,"},
	}, {
		name: "round trip 2", entry: "write_and_read_back", sources: []string{"frame2_proof.c", frame2C}, unwind: 15,
		loops: "pack.0:5,copy_run.0:6,close_group.0:1,rho_unframer2_feed.0:2,copy_group.0:1,append.0:4",
		bug:   bug{frame2C, "& 7u :", "& 1u :"},
	}})
}

func TestLink(t *testing.T) {
	sources := []string{"link_proof.c", linkC, frameC}
	prove(t, newProject(t), []proof{{
		name: "feed", quick: true, entry: "link_feed", sources: sources, unwind: 7,
		bug: bug{linkC, "tail - head - 1", "tail - head"},
	}, {
		name: "publish", quick: true, entry: "link_publish", sources: sources, unwind: 7, loops: folds,
		bug: bug{linkC, "config->tx_size - 1", "config->tx_size"},
	}, {
		name: "poll", entry: "link_poll", sources: sources, unwind: 7,
		loops: "add_to_check.0:12,rho_link_poll.0:2,rho_unframer_unstuff.0:2,rho_unframer_unstuff.1:2," + folds,
		bug:   bug{linkC, "tail == queue_size ? 0 : tail", "tail"},
	}, {
		name: "round trip", entry: "write_and_read_back", sources: []string{"link_round_trip.c", linkC, frameC}, unwind: 13,
		loops: "add_to_check.0:8,rho_link_poll.0:5," + folds,
		bug:   bug{linkC, "tx[0] = 0;", "tx[0] = 1;"},
	}})
}

func TestChannel(t *testing.T) {
	parts := []string{"channel_proof.c", "channel_without_bytes.c", "any_crc32.c"}
	for _, part := range strings.Fields("answers calls describe send transfer") {
		parts = append(parts, "rho/src/channel_"+part+".c")
	}
	whole, queue := append(slices.Clone(parts), "rho/src/channel_receive.c"), []string{"queue_proof.c", "any_crc32.c"}
	proofs := []proof{{
		name: "feed", entry: "channel_feed", sources: []string{"feed_proof.c", "rho/src/channel.c"}, unwind: 6,
		bug: bug{"rho/src/channel.c", "channel->queue_size - (tail == 0)", "channel->queue_size"},
	}, {
		name: "queue put", entry: "queue_put", sources: queue, flags: []string{"-DWRITES=0"}, unwind: 5,
		bug: bug{queueC, "tail - head > words ? head", "tail - head > words - 2 ? head"},
	}, {
		name: "queue room", quick: true, entry: "queue_room", sources: queue, flags: []string{"-DWRITES=0"}, unwind: 1,
		bug: bug{queueC, "head >= words ? head", "head + 2 >= words ? head"},
	}, {
		name: "queue frame", entry: "send_and_compare", unwind: 7, loops: "close_group.0:1",
		sources: []string{"send_proof.c", "rho/src/channel.c", "rho/src/channel_send.c", queueC, frame2C, "rho/src/crc32.c"},
		bug:     bug{queueC, "(weight & 1 ? CRC32_POLYNOMIAL : 0)", "0"},
	}, {
		name: "queue take", entry: "queue_take", sources: queue, flags: []string{"-DWRITES=0"}, unwind: 7,
		bug: bug{queueC, "tail == channel->ring_words[which] || ", ""},
	}, {
		name: "queue drain", entry: "queue_take", sources: queue, flags: []string{"-DWRITES=1"}, unwind: 7,
		bug: bug{queueC, "channel->slots + slot)", "channel->slots + slot + 1)"},
	}}
	for _, p := range []struct {
		name          string
		sources       []string
		flags, loops  string
		plain, filled bug
	}{{
		name: "receive", sources: whole,
		plain:  bug{"rho/src/channel_answers.c", ">= node->channel->slot_count", "> node->channel->slot_count"},
		filled: bug{"rho/src/channel_transfer.c", "wanted < node->channel->max_piece ? wanted : node->channel->max_piece", "wanted"},
	}, {
		name: "poll", sources: parts, flags: "-DWITHOUT_RECEIVE", loops: "rho_channel_poll.0:3,rho_channel_poll.1:1",
		plain:  bug{"rho/src/channel_describe.c", "offset < part->size", "offset <= part->size + 1"},
		filled: bug{"rho/src/channel_calls.c", " && rho_node_has_room(node)", ""},
	}, {
		name: "publish", sources: whole,
		plain:  bug{"rho/src/channel_send.c", "size <= node->channel->max_event", "size <= node->channel->max_event + 1u"},
		filled: bug{"rho/src/channel_answers.c", "size > node->channel->max_answer", "size > node->channel->max_answer + 1u"},
	}, {
		name: "calls", sources: whole,
		plain:  bug{"rho/src/channel_calls.c", "channel->call_count * sizeof", "4 * sizeof"},
		filled: bug{"rho/src/channel_calls.c", "(size_t)(call - channel->calls) *", "(size_t)(call - channel->calls + 1) *"},
	}} {
		proofs = append(proofs, proof{
			name: p.name + " when plain", entry: "channel_" + p.name, sources: p.sources, unwind: 5, loops: p.loops,
			flags: strings.Fields(p.flags + " -DQUEUED=0 -DEXTENDED=0"), bug: p.plain,
		}, proof{
			name: p.name + " with everything", quick: p.name == "publish", entry: "channel_" + p.name, sources: p.sources, unwind: 5, loops: p.loops,
			flags: strings.Fields(p.flags + " -DQUEUED=1 -DEXTENDED=1"), bug: p.filled,
		})
	}
	prove(t, newProject(t), proofs)
}

// messages are those of constructs.rho. Each has a bug for either kind of codec, as the right text and the wrong.
var messages = []struct {
	name, macro string
	quick       bool
	turns       int    // of the walker's longest loop
	shapes      string // if its first field steers the walker: that field's type, and the values that it takes
	speed, size [2]string
}{
	{"Integers", "INTEGERS", false, 33, "", [2]string{"from != end", "from <= end"}, [2]string{"length < total", "length + 1 < total"}},
	{"Scalars", "SCALARS", false, 23, "", [2]string{"length < SCALARS_WIRE_SIZE", "length < 2"}, [2]string{"from[size] != 0;", "1;"}},
	{"Arrays", "ARRAYS", true, 13, "", [2]string{"return to_end;", "return to_end - 1;"}, [2]string{"in_struct++", "in_struct += 2"}},
	{"Lists", "LISTS", false, 12, "", [2]string{"rho_u16(in + 1) > 2", "rho_u16(in + 1) > 3"}, [2]string{"count > n", "count > n + 1"}},
	{"Nested", "NESTED", false, 18, "", [2]string{"out + 1 + i * 2", "out + 1 + i"}, [2]string{"level->slots = (uint16_t)n;\n        } else if (op == rho_op_for_reserved)", "level->slots = 1;\n        } else if (op == rho_op_for_reserved)"}},
	{"NestedList", "NESTED_LIST", false, 13, "uint16_t 0,1,2,3,0x100,0xFFFF", [2]string{"cells.count > 2", "cells.count > 3"}, [2]string{"count > n", "count >= n"}},
	{"NestedOption", "NESTED_OPTION", false, 10, "uint8_t 0,1,2,0xFF", [2]string{"out[1] = 1;", "out[1] = 0;"}, [2]string{"level->used = *from != 0", "level->used = 1"}},
	{"HasClosed", "HAS_CLOSED", false, 12, "uint32_t 0,1,2,3,4,0x101,0xFFFFFFFF", [2]string{"length < HAS_CLOSED_WIRE_SIZE", "length < 5"}, [2]string{"if (tag != 0) return 0;", ""}},
	{"HasOpen", "HAS_OPEN", false, 12, "uint32_t 0,1,2,0x101,0xFFFFFFFF", [2]string{"capacity < HAS_OPEN_WIRE_SIZE", "capacity < 5"}, [2]string{"n != 0 ? tag - n : 0", "tag - n"}},
	{"Grown", "GROWN", true, 10, "", [2]string{"length < GROWN_MIN_WIRE_SIZE", "length < 1"}, [2]string{"if (left < n)", "if (left + 1 < n)"}},
}

func codecProof(name, macro string, quick bool, change [2]string) proof {
	return proof{
		name: name, quick: quick, entry: "codec", sources: []string{"codec.c", protocolC}, unwind: 7,
		flags: []string{"-DMESSAGE=" + name, "-DWIRE_SIZE=" + macro + "_WIRE_SIZE"},
		bug:   bug{protocolC, change[0], change[1]},
	}
}

func TestCodecForSpeed(t *testing.T) {
	ranges := codecProof("Grown", "GROWN", false, [2]string{"limit > 100", "limit >= 100"})
	ranges.name, ranges.entry = "defaults and ranges", "defaults_and_ranges"
	proofs := []proof{ranges, {
		name: "long copy", entry: "long_copy", sources: []string{"long_copy.c"}, unwind: 8,
		loops: "rho_copy_for_long.0:3,rho_copy_for_long.1:5,rho_copy_for_long.2:4",
		bug:   bug{protocolC, "size += 3;", "size += 2;"},
	}}
	for _, m := range messages {
		proofs = append(proofs, codecProof(m.name, m.macro, m.quick, m.speed))
	}
	prove(t, newProject(t), proofs)
}

func TestCodecForSize(t *testing.T) {
	var proofs []proof
	for _, m := range messages {
		p := codecProof(m.name, m.macro, m.quick, m.size)
		p.unwind = m.turns
		if kind, values, ok := strings.Cut(m.shapes, " "); ok {
			p.flags = append(p.flags, "-DSHAPE_TYPE="+kind, "-DSHAPES="+values)
		}
		proofs = append(proofs, p)
	}
	prove(t, newProject(t, "--c-optimize", "size"), proofs)
}

// Scalars has padding when it is aligned.
func TestAlignedCodecs(t *testing.T) {
	speed := codecProof("Scalars", "SCALARS", true, [2]string{"length < SCALARS_WIRE_SIZE", "length < 2"})
	speed.name = "speed"
	prove(t, newProject(t, "--c-layout", "aligned"), []proof{speed})

	size := codecProof("Scalars", "SCALARS", false, [2]string{"op == rho_op_for_padding", "false"})
	size.name, size.unwind = "size", 34
	prove(t, newProject(t, "--c-layout", "aligned", "--c-optimize", "size"), []proof{size})
}
