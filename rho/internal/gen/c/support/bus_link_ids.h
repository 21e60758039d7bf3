/* RHO_LINK_IDS is a link's table of ids, with the rows of all the headers included. */
#ifndef RHO_LINK_IDS
#define RHO_LINK_IDS NULL
#undef RHO_LINK_IDS_LAST
#endif
#ifndef RHO_LINK_IDS_LAST
#define RHO_LINK_IDS_LAST(rho_part, rho_none) rho_none
#endif
#ifndef RHO_LINK_ID_DEFINED
#define RHO_LINK_ID_DEFINED
typedef struct rho_link_id {
    uint16_t id;
    uint16_t response_id; /* 0 unless id is a request */
    const struct rho_link_id *next;
} rho_link_id;
#endif

/*
 * Where rho/link.h doubts that the ids fit, RHO_LINK_IDS is a copy that brings a
 * symbol for each distinct id. The default bus has the symbol of its capacity, so
 * the linker refuses exactly the firmware that uses both and cannot start its link.
 */
#ifndef RHO_LINK_IDS_MAY_NOT_FIT
#define RHO_LINK_IDS_MAY_NOT_FIT(rho_count) 0
#endif
#ifndef RHO_DEFINE_LINK_IDS
#if defined(__GNUC__) && defined(__ELF__)
#define RHO_CLAIM_SUBSCRIPTIONS(rho_ids) \
    __asm__(".ifndef .Lrho_count\n.set .Lrho_count, 0\n.macro rho_claim_subscription n\n" \
            ".pushsection .rodata.rho_subscription_\\n,\"aG\",%progbits,rho_subscription_\\n,comdat\n" \
            ".globl rho_link_needs_over_\\n\\()_subscriptions_so_raise_RHO_BUS_MAX_SUBSCRIPTIONS\n" \
            "rho_link_needs_over_\\n\\()_subscriptions_so_raise_RHO_BUS_MAX_SUBSCRIPTIONS:\n.popsection\n.endm\n.endif\n" \
            ".irp id," rho_ids "\n.ifndef .Lrho_id_\\id\n.set .Lrho_id_\\id, 1\n.set .Lrho_count, .Lrho_count + 1\n" \
            ".altmacro\nrho_claim_subscription %(.Lrho_count)\n.noaltmacro\n.endif\n.endr")
#else
#define RHO_CLAIM_SUBSCRIPTIONS(rho_ids) (void)0
#endif
/* Unoptimised, GCC would keep the tables that nothing uses, and their symbols. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__OPTIMIZE__)
#define RHO_IF_USED(...) \
    _Pragma("GCC push_options") _Pragma("GCC optimize(\"toplevel-reorder\")") __VA_ARGS__ _Pragma("GCC pop_options")
#else
#define RHO_IF_USED(...) __VA_ARGS__
#endif
#define RHO_DEFINE_LINK_IDS(rho_table, rho_size, rho_count, rho_ids, ...) \
    enum { rho_table##_count = RHO_LINK_IDS_LAST(_count, 0) + rho_count }; \
    __extension__ static __inline__ void rho_table##_claim(void) { RHO_LINK_IDS_LAST(_claim(), (void)0); RHO_CLAIM_SUBSCRIPTIONS(rho_ids); } \
    RHO_IF_USED(__attribute__((__unused__)) static const rho_link_id rho_table[rho_size] = {__VA_ARGS__}; \
                __attribute__((__unused__)) static const struct { rho_link_id rho_rows[rho_size]; void (*rho_claim)(void); } \
                rho_table##_copy = {{__VA_ARGS__}, rho_table##_claim};)
#define RHO_LINK_IDS_OF(rho_table) (*(RHO_LINK_IDS_MAY_NOT_FIT(rho_table##_count) ? &rho_table##_copy.rho_rows : &rho_table))
#endif
