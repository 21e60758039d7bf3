#include <stdbool.h>

/* A read is two passes, so that bad bytes change nothing. */
enum { rho_pass_for_check, rho_pass_for_read, rho_pass_for_write };

/* Where the walker is in one table. It keeps an array of these in place of recursion. */
typedef struct {
    const uint8_t *table, *step, *from;
    uint8_t *to;
    uint16_t used, slots;
} rho_level_for_walk;

/* Returns the n of a step, and moves past it. */
__attribute__((__always_inline__)) static inline uint32_t rho_number_for_step(const uint8_t **step)
{
    uint32_t n = 0;
    uint8_t byte;
    do {
        byte = rho_byte_for_table((*step)++);
        n = n << 4 | (byte & 15u);
    } while (byte >= rho_op_for_more << 4);
    return n;
}

/* Returns the next of the two sizes that begin a table, and leaves the level ready for its steps. */
__attribute__((__noinline__)) static uint32_t rho_size_for_level(rho_level_for_walk *level)
{
    const uint8_t *step = level->step;
    const uint32_t size = rho_number_for_step(&step);
    level->step = step;
    level->used = level->slots = 1;
    return size;
}

/* Returns a count or a tag, from the wire or from the struct. */
static uint32_t rho_number_for_source(const uint8_t *from, size_t size, int pass)
{
    const size_t flip = rho_room_for_swaps(1) && pass == rho_pass_for_write ? size - 1 : 0;
    uint32_t number = 0;
    while (size-- > 0) number = number << 8 | from[size ^ flip];
    return number;
}

/*
 * Makes one pass over a message, and returns 0 if that fails; a write returns its size. The target is zeroed
 * first, so whatever is absent or unused needs only to be passed over. Length is that of the wire's buffer.
 */
rho_linkage_for_shared() size_t rho_walk_for_HASH(const void *source, void *target, size_t length, const uint8_t *table, rho_level_for_walk *root, int pass);
rho_linkage_for_shared() size_t rho_walk_for_HASH(const void *source, void *target, size_t length, const uint8_t *table, rho_level_for_walk *root, int pass)
{
    rho_level_for_walk *level = root;
    /* What is left of a union's tag, once each arm so far has taken its n. It is 0 from the arm in use on. */
    uint32_t tag = 0;
    size_t width = 1;

    if (source == NULL || target == NULL) return 0;
    level->table = level->step = table;
    const uint32_t total = rho_size_for_level(level);
    /* The size of a message with extensions is marked. Its reader has compared the least size. */
    if (length < total && (pass == rho_pass_for_write || rho_byte_for_table(level->step - 1) < rho_op_for_extension << 4)) return 0;
    const size_t struct_size = (size_t)rho_size_for_level(level);
    if (pass != rho_pass_for_check) __builtin_memset(target, 0, pass == rho_pass_for_write ? (size_t)total : struct_size);
    level->from = (const uint8_t *)source;
    level->to = (uint8_t *)target;

    for (;;) {
        const uint8_t *next = level->step;
        const uint32_t n = rho_number_for_step(&next);
        const int op = rho_byte_for_table(next - 1) >> 4;
        const uint8_t *const from = level->from;
        uint8_t *const to = level->to;
        /* The bytes that the step passes over on each side, and those that it moves. */
        size_t on_wire = 0, in_struct = 0, size = 0;

        if (op >= rho_op_for_copy) {
            on_wire = in_struct = (size_t)n;
            size = level->used * on_wire;
            if (op == rho_op_for_text) in_struct++;
            if (op == rho_op_for_call && (level->used | level->slots) != 0) {
                rho_level_for_walk *const inner = level + 1;
                inner->table = inner->step = rho_callee_for_table(level->table, (size_t)n);
                on_wire = (size_t)rho_size_for_level(inner);
                in_struct = (size_t)rho_size_for_level(inner);
                if (level->used > 0) {
                    /* The step is taken again for each item, from the last to the first. */
                    const size_t index = --level->used;
                    inner->from = from + index * (pass == rho_pass_for_write ? in_struct : on_wire);
                    inner->to = to + index * (pass == rho_pass_for_write ? on_wire : in_struct);
                    level = inner;
                    continue;
                }
            }
            on_wire *= level->slots;
            in_struct *= level->slots;
            level->used = level->slots = 1;
        } else if (op == rho_op_for_arm && tag != 0) {
            tag = n != 0 ? tag - n : 0;
            level->used = tag == 0;
            level->slots = 0;
        } else if (op == rho_op_for_arm || op == rho_op_for_end) {
            if (tag != 0) return 0;
            if (level == root) return (size_t)total;
            level--;
            continue;
        } else if (op == rho_op_for_version) {
            if (pass == rho_pass_for_write) *to = (uint8_t)n;
            else if (*from != n) return 0;
            on_wire = 1;
        } else if (op == rho_op_for_option) {
            if (*from > 1 && pass != rho_pass_for_write) return 0;
            level->used = *from != 0;
            on_wire = in_struct = size = 1;
        } else if (op == rho_op_for_list) {
            const uint32_t count = rho_number_for_source(from, 2, pass);
            if (count > n) return 0;
            level->used = (uint16_t)count;
            level->slots = (uint16_t)n;
            on_wire = in_struct = size = width = 2;
        } else if (op == rho_op_for_tag) {
            tag = rho_number_for_source(from, 4, pass);
            on_wire = in_struct = size = width = 4;
        } else if (op == rho_op_for_padding) {
            in_struct = (size_t)n;
        } else if (op == rho_op_for_array) {
            level->used = level->slots = (uint16_t)n;
        } else if (op == rho_op_for_reserved) {
            on_wire = (size_t)n;
        } else if (op == rho_op_for_extension && pass != rho_pass_for_write) {
            const size_t left = length - (size_t)(from - (const uint8_t *)source);
            if (left < n) return left == 0;
        }

        if (size == 0 || pass == rho_pass_for_check) {
            /* There is nothing to move. */
        } else if (op == rho_op_for_bools || op == rho_op_for_option) {
            while (size-- > 0) to[size] = from[size] != 0;
        } else if (op == rho_op_for_text) {
            for (size_t i = 0; i < size && from[i] != 0; i++) to[i] = from[i];
        } else if (rho_room_for_swaps(1) && width > 1) {
            while (size-- > 0) to[size] = from[size ^ (width - 1)];
        } else {
            __builtin_memcpy(to, from, size);
        }
        width = op == rho_op_for_swap ? (size_t)n : 1;
        level->from = from + (pass == rho_pass_for_write ? in_struct : on_wire);
        level->to = to + (pass == rho_pass_for_write ? on_wire : in_struct);
        level->step = next;
    }
}

__attribute__((__noinline__)) static size_t rho_write_for_table(const void *message, uint8_t *out, size_t capacity, const uint8_t *table)
{
    rho_level_for_walk levels[rho_depth_for_tables];
    return rho_walk_for_HASH(message, out, capacity, table, levels, rho_pass_for_write);
}

__attribute__((__noinline__)) static bool rho_read_for_table(const uint8_t *in, size_t length, void *message, const uint8_t *table)
{
    rho_level_for_walk levels[rho_depth_for_tables];
    for (int pass = rho_pass_for_check; pass <= rho_pass_for_read; pass++) {
        if (rho_walk_for_HASH(in, message, length, table, levels, pass) == 0) return false;
    }
    return true;
}
