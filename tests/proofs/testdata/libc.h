/* Every file of a proof starts with this, so that the compiler's built-ins are the plain functions of libc.c. */
#define __builtin_memcpy memcpy
#define __builtin_memset memset
#define __atomic_thread_fence thread_fence

void *memcpy(void *to, const void *from, __SIZE_TYPE__ size);
void *memset(void *to, int byte, __SIZE_TYPE__ size);
void thread_fence(int order);

/* CBMC cannot read this attribute on an enum. Its own enums have the 32 bits that generated code asks for. */
#define __mode__(bits)

/* In the code that is proved, these are empty, and only steer the compiler. */
#define __asm__(...)
