/* The widest vector of the processor that a kernel is built for, and how many a tile can hold. */
#ifdef __AVX512F__
#define VECTOR_BYTES 64
#define VECTORS_IN_HAND 4
#else
#define VECTOR_BYTES 32
#define VECTORS_IN_HAND 2
#endif

#define VECTOR_LANES (VECTOR_BYTES / (DOUBLES ? 8 : 4))

#if VECTOR_LANES == 16
#define OF_LANES(name) name##16
#elif VECTOR_LANES == 8
#define OF_LANES(name) name##8
#else
#define OF_LANES(name) name##4
#endif

#if DOUBLES
typedef OF_LANES(double) wide;
#else
typedef OF_LANES(float) wide;
#endif

#define ZERO_WIDE ((wide)0)
#define LOAD_WIDE(address) OF_LANES(vload)(0, address)
#define STORE_WIDE(address, lanes) OF_LANES(vstore)(lanes, 0, address)

/* OpenCL's own prefetch() does nothing on PoCL. */
#if defined(__x86_64__) || defined(__aarch64__)
#define FETCH(cells, bytes) __builtin_prefetch((__global const char *)(cells) + (bytes), 0, 2)
#else
#define FETCH(cells, bytes)
#endif

/* The stage is private memory, of which only a real processor has plenty. */
#if defined(__x86_64__) || defined(__aarch64__)
#define STAGE_CELLS ((128 << 10) / (DOUBLES ? 8 : 4))
#else
#define STAGE_CELLS 256
#endif

#define int32_t int
#define int64_t long
