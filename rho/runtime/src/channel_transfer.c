/* Uploads and downloads. The host drives them, so the node keeps only a mark and a check. */
#include "rho/channel_node.h"

enum { SILENCE_MS = 10000, PENDING = 0x7FFF };

static int run_step(rho_node *node, rho_run_for_transfer *run, int tag) {
    rho_step_for_transfer *step = &node->channel->transfer->step;
    step->tag = tag;
    rho_node_unlock(node);
    const int code = run(step);
    rho_node_lock(node);
    return code;
}

/* An answer, a greeting and the slot's next call all take the transfer's ticket from its slot. */
static bool is_under_way(const rho_node *node) {
    const rho_transfer *transfer = node->channel->transfer;
    return transfer->run && rho_node_slot(node, transfer->tx_id)->ticket == transfer->step.tx_id;
}

/* Tells the firmware of a transfer that has ended without finishing. */
static void abort_if_ended(rho_node *node) {
    rho_transfer *transfer = node->channel->transfer;
    rho_run_for_transfer *run = transfer->run;
    if (!run || is_under_way(node)) {
        return;
    }
    const rho_slot *slot = rho_node_slot(node, transfer->tx_id);
    const bool failed = transfer->greeting == node->counts.greetings && slot->tx_id == transfer->tx_id && slot->id == RHO_FAILURE;
    transfer->step.code = failed ? rho_failure_code(rho_node_answer_in(node, slot), slot->size) : (int)ROBOHUB_ERR_STATE;
    transfer->run = NULL;
    (void)run_step(node, run, rho_abort_for_transfer);
}

static void fail(rho_node *node, RoboHubError code) {
    if (is_under_way(node)) {
        rho_node_fail(node, node->channel->transfer->step.tx_id, code);
    }
    abort_if_ended(node);
}

/* A PROGRESS has one more field, which goes as its data. */
static void reply(rho_node *node, unsigned kind, uint32_t offset, const uint8_t *data, size_t size) {
    const rho_transfer *transfer = node->channel->transfer;
    rho_node_put(node, kind | (unsigned)transfer->serial << 8, 2);
    rho_node_put(node, offset, 4);
    (void)rho_node_send(node, RHO_IDS(0, transfer->tx_id), data, size);
}

static void send_progress(rho_node *node, bool held) {
    const uint8_t field = held ? 1u : 0u;
    reply(node, RHO_PROGRESS, node->channel->transfer->mark, &field, 1);
}

static void move_mark(rho_transfer *transfer, const uint8_t *data, size_t size) {
    transfer->crc = rho_crc32(transfer->crc, data, size);
    transfer->mark += (uint32_t)size;
    transfer->full = transfer->mark == 0;
}

/* How many of size bytes at an offset lie within 4 GiB. */
static size_t within_limit(const rho_transfer *transfer, uint32_t offset, size_t size) {
    const uint32_t left = 0u - offset;
    return (offset != 0 || transfer->full) && left < size ? (size_t)left : size;
}

/* Returns whether the callback asks for time. */
static bool run_piece(rho_node *node, uint32_t offset, uint8_t *bytes, size_t size) {
    rho_transfer *transfer = node->channel->transfer;
    transfer->step.count = offset;
    transfer->step.bytes = bytes;
    transfer->step.size = size;
    RHO_STORE(transfer->resumed, 0);
    const int code = run_step(node, transfer->run, rho_piece_for_transfer);
    /* The callback's own failure has been published, and this is for when that went astray. */
    if (code != ROBOHUB_OK && code != PENDING) {
        fail(node, ROBOHUB_ERR_FAIL);
    }
    return code == PENDING;
}

static void take_piece(rho_node *node, const rho_frame2 *frame) {
    rho_transfer *transfer = node->channel->transfer;
    uint8_t *data = node->channel->rx + (frame->payload - node->channel->rx) + RHO_PIECE_FIELDS;
    const size_t size = (size_t)frame->size - RHO_PIECE_FIELDS;
    if (within_limit(transfer, transfer->mark, size) < size) {
        fail(node, ROBOHUB_ERR_INVALID_ARG);
    } else if (size > 0) {
        const uint32_t offset = transfer->mark;
        move_mark(transfer, data, size);
        transfer->held = run_piece(node, offset, data, size);
    }
    if (is_under_way(node)) {
        send_progress(node, transfer->held);
    }
}

/* The handler fills rx, whose PULL has been read. */
static void give_piece(rho_node *node, uint32_t offset, size_t wanted) {
    rho_transfer *transfer = node->channel->transfer;
    uint8_t *data = node->channel->rx;
    size_t size = within_limit(transfer, offset, wanted < node->channel->max_piece ? wanted : node->channel->max_piece);
    const bool not_ready = size > 0 && run_piece(node, offset, data, size);
    if (!is_under_way(node)) {
        return;
    }
    if (not_ready) {
        send_progress(node, true);
        return;
    }
    if (size > transfer->step.size) {
        size = transfer->step.size;
    }
    const uint32_t given_before = transfer->mark - offset;
    if (size > given_before) {
        move_mark(transfer, data + given_before, size - (size_t)given_before);
    }
    reply(node, RHO_FROM_NODE + RHO_PIECE, offset, data, size);
}

static bool is_at_or_before_mark(const rho_transfer *transfer, uint32_t offset) {
    return transfer->full ? offset == 0 || offset >> 31 != 0 : offset <= transfer->mark;
}

/* Returns whether the call has its answer. If not, it is a slow call like any other. */
static bool finish(rho_node *node) {
    rho_transfer *transfer = node->channel->transfer;
    rho_run_for_transfer *run = transfer->run;
    transfer->run = NULL;
    (void)run_step(node, run, rho_finish_for_transfer);
    return rho_node_slot(node, transfer->tx_id)->ticket == 0;
}

static bool receive(rho_node *node, const rho_frame2 *frame) {
    rho_transfer *transfer = node->channel->transfer;
    if (frame->tx_id != transfer->tx_id || !is_under_way(node)) {
        return false;
    }
    transfer->heard_ms = node->now_ms;
    if (frame->msg_id != 0) {
        send_progress(node, transfer->held);
        return true;
    }
    const uint8_t kind = frame->payload[0];
    if (kind == RHO_CANCEL) {
        fail(node, ROBOHUB_ERR_STATE);
        return true;
    }
    transfer->serial = frame->payload[1];
    const uint32_t offset = rho_load32(frame->payload + 2);
    const uint8_t *rest = frame->payload + RHO_PIECE_FIELDS;
    const bool at_mark = offset == transfer->mark && !transfer->held;
    if (kind == RHO_PIECE && !transfer->download && at_mark) {
        take_piece(node, frame);
    } else if (kind == RHO_PULL && transfer->download && rho_load16(rest) > 0 && is_at_or_before_mark(transfer, offset)) {
        give_piece(node, offset, rho_load16(rest));
    } else if (kind == RHO_END && at_mark && rho_load32(rest) == transfer->crc) {
        return finish(node);
    } else if (kind == RHO_END && (at_mark || transfer->download)) {
        fail(node, ROBOHUB_ERR_IO);
    } else {
        send_progress(node, transfer->held);
    }
    return true;
}

static bool is_resumed(const rho_transfer *transfer) {
    return transfer->held && RHO_LOAD(transfer->resumed) == transfer->step.tx_id;
}

static void poll(rho_node *node) {
    rho_transfer *transfer = node->channel->transfer;
    abort_if_ended(node);
    if (!transfer->run) {
        return;
    }
    if (node->now_ms - transfer->heard_ms >= SILENCE_MS) {
        fail(node, ROBOHUB_ERR_TIMEOUT);
    } else if (is_resumed(transfer) && rho_node_has_room(node)) {
        transfer->held = false;
        send_progress(node, false);
    }
}

static uint32_t sleep_ms(const rho_node *node, uint32_t now_ms) {
    const rho_transfer *transfer = node->channel->transfer;
    if (!transfer->run) {
        return RHO_FOREVER;
    }
    return !is_under_way(node) || is_resumed(transfer) ? 0 : rho_sooner(RHO_FOREVER, now_ms - transfer->heard_ms, SILENCE_MS);
}

static const struct rho_extension transfers = {receive, poll, sleep_ms, rho_node_wake};

static int start(rho_node *node, rho_run_for_transfer *run, const rho_step_for_transfer *step, bool download) {
    rho_channel *channel = node->channel;
    rho_transfer *transfer = channel->transfer;
    const rho_slot *slot = rho_node_waiting_slot(node, step->tx_id);
    if (!slot || step->tx_id != node->ticket) {
        return ROBOHUB_ERR_STATE;
    }
    if (node->transfers) {
        fail(node, ROBOHUB_ERR_STATE);
    }
    node->transfers = &transfers;
    node->promised = true;
    transfer->run = NULL;
    rho_copy_bytes((uint8_t *)&transfer->step, (const uint8_t *)step, sizeof *step);
    transfer->tx_id = slot->tx_id;
    transfer->greeting = node->counts.greetings;
    transfer->mark = transfer->crc = 0;
    transfer->serial = 0;
    transfer->download = download;
    transfer->full = false;
    RHO_STORE(transfer->ticket, step->tx_id);
    RHO_STORE(transfer->resumed, 0);

    const int code = run_step(node, run, rho_begin_for_transfer);
    if (code == ROBOHUB_OK || code == PENDING) {
        transfer->run = run;
        transfer->held = code == PENDING && !download;
    }
    return ROBOHUB_OK;
}

int rho_handlers_for_a_transfer_need_rho_channel_h(rho_run_for_transfer *run, rho_step_for_transfer *step, bool download) {
    rho_channel *channel = rho_channel_of(step->tx_id);
    if (!channel || !channel->transfer) {
        return ROBOHUB_ERR_NOT_SUPPORTED;
    }
    rho_node_lock(channel->node);
    const int code = start(channel->node, run, step, download);
    rho_node_unlock(channel->node);
    return code;
}

void rho_channel_resume(uint16_t tx_id) {
    rho_channel *channel = rho_channel_of(tx_id);
    if (channel && channel->transfer && RHO_LOAD(channel->transfer->ticket) == tx_id) {
        RHO_STORE(channel->transfer->resumed, tx_id);
        rho_node_wake(channel->node);
    }
}
