/* RHO_LINK_IDS is a link's table of ids, with the rows of all the headers included. */
#ifndef RHO_LINK_IDS
#define RHO_LINK_IDS NULL
#endif
#ifndef RHO_LINK_ID_DEFINED
#define RHO_LINK_ID_DEFINED
typedef struct rho_link_id {
    uint16_t id;
    uint16_t response_id; /* 0 unless id is a request */
    const struct rho_link_id *next;
} rho_link_id;
#endif
