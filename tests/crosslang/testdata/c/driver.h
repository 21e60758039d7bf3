/* What the generated visitors use. Names begin with xl, which none of a random schema does. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether a visit sets fields from the request, or prints them to the answer. */
extern bool xl_setting;

uint64_t xl_take(void);
void xl_print(uint64_t number);
void xl_text(char *text, size_t size);
void xl_bytes(uint8_t *bytes, size_t size);
void xl_check(bool holds, const char *file, int line, const char *claim);

/* AVR keeps text in its 16 KiB of RAM. */
#ifdef __AVR__
#define XL_CHECK(claim) xl_check(claim, __FILE__, __LINE__, "the claim")
#define XL_LONGEST_INPUT 2048
#else
#define XL_CHECK(claim) xl_check(claim, __FILE__, __LINE__, #claim)
#define XL_LONGEST_INPUT 65536
#endif

#define XL_STATIC(claim) (void)sizeof(char[(claim) ? 1 : -1])
#define XL_TYPE(place, Type) XL_STATIC(__builtin_types_compatible_p(__typeof__(place), Type))

#define XL_NUMBER(place, Type, Bits) \
    XL_TYPE(place, Type);            \
    if (xl_setting) place = (Type)xl_take(); else xl_print((Bits)place)

#define XL_FLOAT(place, Type, Bits)                                        \
    XL_TYPE(place, Type);                                                  \
    if (xl_setting) place = (union { Bits xl_bits; Type xl_float; }){(Bits)xl_take()}.xl_float; \
    else xl_print((union { Type xl_float; Bits xl_bits; }){place}.xl_bits)

#define XL_TEXT(place, length)        \
    XL_TYPE(place, char[length + 1]); \
    xl_text(place, sizeof place)

#define XL_BYTES(place, length)      \
    XL_TYPE(place, uint8_t[length]); \
    xl_bytes(place, sizeof place)

typedef struct xl_message {
    size_t xl_index, xl_size, xl_wire_size;
    void (*xl_visit)(void *);
    size_t (*xl_write)(const void *, uint8_t *, size_t);
    bool (*xl_read)(const uint8_t *, size_t, void *);
    /* These are null for a message with no defaults, or no ranges. */
    void (*xl_init)(void *);
    bool (*xl_validate)(const void *, const char **);
    struct xl_message *xl_next;
} xl_message;

extern xl_message *xl_messages;

#define XL_MESSAGE(index, Type, visit, serialize, deserialize, wire_size)                                               \
    static size_t xl_write##index(const void *xl, uint8_t *xl_out, size_t xl_n) { return serialize(xl, xl_out, xl_n); } \
    static bool xl_read##index(const uint8_t *xl_in, size_t xl_n, void *xl) { return deserialize(xl_in, xl_n, xl); }    \
    static xl_message xl_message##index = {index, sizeof(Type), wire_size, visit, xl_write##index, xl_read##index, 0, 0, 0}; \
    __attribute__((constructor)) static void xl_add##index(void)                                                        \
    {                                                                                                                   \
        xl_message##index.xl_next = xl_messages;                                                                        \
        xl_messages = &xl_message##index;                                                                               \
    }

#define XL_DEFAULTS(index, init)                       \
    static void xl_init##index(void *xl) { init(xl); } \
    __attribute__((constructor)) static void xl_add_init##index(void) { xl_message##index.xl_init = xl_init##index; }

#define XL_RANGES(index, validate, invalid_field)                         \
    static bool xl_validate##index(const void *xl, const char **xl_field) \
    {                                                                     \
        *xl_field = invalid_field(xl);                                    \
        return validate(xl);                                              \
    }                                                                     \
    __attribute__((constructor)) static void xl_add_validate##index(void) { xl_message##index.xl_validate = xl_validate##index; }
