/** The generators behind SystemDS's random numbers. Each gives the same stream as Java's. */
#ifndef DML_NUMERICS_GENERATORS_H
#define DML_NUMERICS_GENERATORS_H

#include <stdint.h>

/** The linear congruential generator that Java specifies for java.util.Random. */
typedef struct {
    uint64_t state; /**< Only the low 48 bits count. */
} dml_lcg;

#define DML_LCG_MULTIPLIER UINT64_C(0x5deece66d)
#define DML_LCG_INCREMENT UINT64_C(11)

static inline dml_lcg dml_lcg_seeded(uint64_t seed)
{
    return (dml_lcg){seed ^ DML_LCG_MULTIPLIER};
}

/** Up to 32 bits. */
static inline uint32_t dml_lcg_bits(dml_lcg *lcg, int count)
{
    lcg->state = lcg->state * DML_LCG_MULTIPLIER + DML_LCG_INCREMENT;
    return (uint32_t)(lcg->state << 16 >> (64 - count));
}

/** In [0, 1). */
static inline double dml_lcg_uniform(dml_lcg *lcg)
{
    int64_t high = dml_lcg_bits(lcg, 26);
    return (double)(high << 27 | dml_lcg_bits(lcg, 27)) * 0x1p-53;
}

/** Passes over `count` uniforms, in logarithmic time. */
void dml_lcg_skip(dml_lcg *lcg, uint64_t count);

/** In [0, bound), for a bound from 1 to INT32_MAX. */
uint32_t dml_lcg_below(dml_lcg *lcg, uint32_t bound);

/** Likewise up to INT64_MAX, from other bits. */
uint64_t dml_lcg_long_below(dml_lcg *lcg, uint64_t bound);

/** WELL1024a, of Panneton, L'Ecuyer and Matsumoto. */
enum { DML_WELL_WORDS = 32 };

typedef struct {
    uint32_t words[DML_WELL_WORDS];
    unsigned first;
} dml_well;

/** Spreads the seed over the state as Commons Math does. */
dml_well dml_well_seeded(uint64_t seed);

uint64_t dml_well_long(dml_well *well);

/** In [0, 1). */
double dml_well_uniform(dml_well *well);

/** Advances `*state`, which may be anything, and returns a seed unrelated to the last. */
uint64_t dml_next_seed(uint64_t *state);

#endif
