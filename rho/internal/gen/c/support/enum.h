/* An enum holds all 32 bits, also where compilers would shrink it. */
#ifndef RHO_ENUM
#if defined(__cplusplus) || defined(__clang__)
#define RHO_ENUM(tag, type) enum tag : type
#else
#define RHO_ENUM(tag, type) enum __attribute__((__mode__(__SI__))) tag
#endif
#endif
