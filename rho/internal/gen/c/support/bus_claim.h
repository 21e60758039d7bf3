/*
 * A written id may repeat, but must not meet a derived one. The linker merges
 * the claims in a COMDAT group, and refuses them beside a plain definition.
 */
#ifdef __ELF__
#define RHO_CLAIM_WRITTEN_ID(symbol) \
    __asm__(".ifndef " #symbol "\n.pushsection .rodata." #symbol ",\"aG\",%progbits," #symbol ",comdat\n" \
            ".globl " #symbol "\n" #symbol ": .byte 0\n.popsection\n.endif")
#else
#define RHO_CLAIM_WRITTEN_ID(symbol) extern const char symbol
#endif
