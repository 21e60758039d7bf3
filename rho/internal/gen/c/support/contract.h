/*
 * M_serialize returns the number of bytes written, or 0 on failure.
 * M_deserialize leaves the message untouched when it returns false.
 * Buffers may be at any address, but must not overlap the message.
 */
