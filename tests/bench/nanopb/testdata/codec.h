/* Gives a message of nanopb's the two functions that ours have, under the same symbols. */
#include <pb_decode.h>
#include <pb_encode.h>

#define CODEC(T)                                                                                         \
    __attribute__((noipa)) size_t T##_serialize(const T *message, uint8_t *out, size_t capacity)         \
    {                                                                                                    \
        pb_ostream_t stream = pb_ostream_from_buffer(out, capacity);                                     \
        return pb_encode(&stream, T##_fields, message) ? stream.bytes_written : 0;                       \
    }                                                                                                    \
    __attribute__((noipa)) bool T##_deserialize(const uint8_t *in, size_t length, T *message)            \
    {                                                                                                    \
        pb_istream_t stream = pb_istream_from_buffer(in, length);                                        \
        return pb_decode(&stream, T##_fields, message);                                                  \
    }
