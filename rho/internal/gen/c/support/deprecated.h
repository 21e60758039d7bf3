/* GCC takes an attribute on an enum's value from version 6 on. */
#ifndef rho_deprecated_for_value
#if defined(__clang__) || __GNUC__ >= 6
#define rho_deprecated_for_value(reason) __attribute__((__deprecated__(reason)))
#else
#define rho_deprecated_for_value(reason)
#endif
#endif
