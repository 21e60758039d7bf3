#if __SIZEOF_DOUBLE__ != 8
#error "this schema uses f64, but double does not have 64 bits on this compiler; use f32, or make double 64 bits"
#endif
