#include "dml/numerics/generators.h"

void dml_lcg_skip(dml_lcg *lcg, uint64_t count)
{
    /* A step is an affine map, which is squared for each bit of the distance. */
    uint64_t multiplier = DML_LCG_MULTIPLIER, increment = DML_LCG_INCREMENT;
    for (uint64_t steps = 2 * count; steps > 0; steps >>= 1) {
        if (steps & 1)
            lcg->state = lcg->state * multiplier + increment;
        increment *= multiplier + 1;
        multiplier *= multiplier;
    }
}

/* Both draw again on landing in the last, incomplete round of remainders. */

uint32_t dml_lcg_below(dml_lcg *lcg, uint32_t bound)
{
    uint32_t bits = dml_lcg_bits(lcg, 31);
    if ((bound & (bound - 1)) == 0)
        return (uint32_t)((uint64_t)bits * bound >> 31);
    while (bits - bits % bound + (bound - 1) > INT32_MAX)
        bits = dml_lcg_bits(lcg, 31);
    return bits % bound;
}

uint64_t dml_lcg_long_below(dml_lcg *lcg, uint64_t bound)
{
    for (;;) {
        uint64_t high = dml_lcg_bits(lcg, 32);
        int64_t low = (int32_t)dml_lcg_bits(lcg, 32); /* Java adds it with its sign. */
        uint64_t bits = ((high << 32) + (uint64_t)low) & INT64_MAX;
        if (bits - bits % bound + (bound - 1) <= INT64_MAX)
            return bits % bound;
    }
}

dml_well dml_well_seeded(uint64_t seed)
{
    dml_well well = {.words = {(uint32_t)(seed >> 32), (uint32_t)seed}};
    for (uint32_t i = 2; i < DML_WELL_WORDS; i++) {
        int32_t earlier = (int32_t)well.words[i - 2];
        well.words[i] = 1812433253U * (uint32_t)(earlier ^ (earlier >> 30)) + i;
    }
    return well;
}

static uint32_t *word(dml_well *well, unsigned offset)
{
    return &well->words[(well->first + offset) % DML_WELL_WORDS];
}

static uint32_t mix_left(uint32_t bits, int shift)
{
    return bits ^ (bits << shift);
}

static uint32_t well_next(dml_well *well)
{
    uint32_t z0 = *word(well, 31);
    uint32_t z1 = *word(well, 0) ^ *word(well, 3) ^ (*word(well, 3) >> 8);
    uint32_t z2 = mix_left(*word(well, 24), 19) ^ mix_left(*word(well, 10), 14);
    *word(well, 0) = z1 ^ z2;
    well->first += 31;
    return *word(well, 0) = mix_left(z0, 11) ^ mix_left(z1, 7) ^ mix_left(z2, 13);
}

uint64_t dml_well_long(dml_well *well)
{
    uint64_t high = well_next(well);
    return high << 32 | well_next(well);
}

double dml_well_uniform(dml_well *well)
{
    int64_t high = well_next(well) >> 6;
    return (double)(high << 26 | well_next(well) >> 6) * 0x1p-52;
}

/* SplitMix64, of Steele, Lea and Flood. */
uint64_t dml_next_seed(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}
