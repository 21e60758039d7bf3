/* An enum has the size and sign of its written type. GCC's C cannot say that, so there the type is the integer itself. */
#ifndef rho_type_for_enum
#if defined(__cplusplus) || defined(__clang__)
#define rho_values_for_enum(tag, type) enum tag : type
#define rho_type_for_enum(tag, type) enum tag
#else
#define rho_values_for_enum(tag, type) enum tag
#define rho_type_for_enum(tag, type) type
#endif
#endif
