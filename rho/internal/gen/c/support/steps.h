/*
 * A table says how one type lies on the wire and in its struct: its size in each, then its steps.
 * A step is a byte, with an operation in the high half and a number, n, in the low half.
 * The addresses of the tables that it calls lie just before its first byte.
 */
enum {
    rho_op_for_end,
    rho_op_for_version,   /* The byte n, on the wire alone. */
    rho_op_for_reserved,  /* n bytes on the wire alone. */
    rho_op_for_padding,   /* n bytes in the struct alone. */
    rho_op_for_extension, /* The input ends here, or has n more bytes. */
    rho_op_for_tag,       /* A union's tag. */
    rho_op_for_swap,      /* The next copy is of numbers of n bytes, whose order it turns. */
    /* These say how many slots the next item has, and how many are in use. */
    rho_op_for_array,     /* n slots. */
    rho_op_for_list,      /* A count, and n slots. */
    rho_op_for_option,    /* A flag, and one slot. */
    rho_op_for_arm,       /* In use if the tag is n above the last arm's; for 0, if no arm had it. */
    /* These are the items. */
    rho_op_for_copy,      /* n bytes. */
    rho_op_for_bools,     /* n bools. */
    rho_op_for_text,      /* n bytes, and in the struct a terminator. */
    rho_op_for_call,      /* The type of the nth address, counting back. */
    rho_op_for_more,      /* Four higher bits of the next step's n. */
    /* The two sizes are written as steps are. */
    rho_op_for_size = 0
};

/* A step whose n has that many hexadecimal digits. */
#define rho_step_for_1(op, n) (uint8_t)((unsigned)(op) << 4 | ((n) & 15))
#define rho_step_for_2(op, n) rho_step_for_1(rho_op_for_more, (n) >> 4), rho_step_for_1(op, n)
#define rho_step_for_3(op, n) rho_step_for_2(rho_op_for_more, (n) >> 4), rho_step_for_1(op, n)
#define rho_step_for_4(op, n) rho_step_for_3(rho_op_for_more, (n) >> 4), rho_step_for_1(op, n)
#define rho_step_for_5(op, n) rho_step_for_4(rho_op_for_more, (n) >> 4), rho_step_for_1(op, n)
#define rho_step_for_6(op, n) rho_step_for_5(rho_op_for_more, (n) >> 4), rho_step_for_1(op, n)
#define rho_step_for_7(op, n) rho_step_for_6(rho_op_for_more, (n) >> 4), rho_step_for_1(op, n)
#define rho_step_for_8(op, n) rho_step_for_7(rho_op_for_more, (n) >> 4), rho_step_for_1(op, n)

#define rho_start_for_table(table) ((const uint8_t *)&(table) + sizeof (table).next)
#define rho_size_for_member(type, member) sizeof ((type *)0)->member
#define rho_step_for_padding(type, before, after) \
    rho_step_for_1(rho_op_for_padding, offsetof(type, after) - offsetof(type, before) - rho_size_for_member(type, before))

/* Only a big-endian processor has the steps that swap. */
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define rho_room_for_swaps(count) 0
#define rho_step_for_swap(width)
#else
#define rho_room_for_swaps(count) (count)
#define rho_step_for_swap(width) rho_step_for_1(rho_op_for_swap, width),
#endif

/* The linker keeps one copy of the walker, and of a table that several libraries have. Each name ends with a hash of its text. */
#if defined(__ELF__) && !defined(__cplusplus)
#define rho_linkage_for_shared() __attribute__((__weak__, __visibility__("hidden")))
#else
#define rho_linkage_for_shared() static
#endif

/* Most AVRs would copy a constant into RAM, so there the tables are read from flash. */
#if defined(__AVR_HAVE_LPMX__) && !defined(__AVR_PM_BASE_ADDRESS__) && !defined(__clang__)
#define rho_storage_for_table() rho_linkage_for_shared() __attribute__((__progmem__)) const

static inline uint8_t rho_byte_for_table(const uint8_t *at)
{
    uint8_t byte;
    __asm__("lpm %0, Z" : "=r"(byte) : "z"(at));
    return byte;
}

static inline const uint8_t *rho_callee_for_table(const uint8_t *table, size_t index)
{
    const uint8_t *const at = table - 2 * index;
    return (const uint8_t *)(rho_byte_for_table(at - 2) | (uintptr_t)rho_byte_for_table(at - 1) << 8);
}
#else
#define rho_storage_for_table() rho_linkage_for_shared() const
#define rho_byte_for_table(at) (*(at))
#define rho_callee_for_table(table, index) (*((const uint8_t *const *)(const void *)(table) - 1 - (index)))
#endif
