#include "matrix/steps.h"

enum { HEAVY_EFFORT = 32 };

size_t program_allot_slots(const cell_program *program, uint8_t slots[MAX_STEPS])
{
    uint8_t last_reader[MAX_VALUES] = {0};
    for (uint8_t step = 0; step < program->step_count; step++)
        for (size_t i = 0; i < MAX_OPERANDS; i++)
            last_reader[program->steps[step].in[i]] = step;

    uint8_t busy_until[MAX_STEPS] = {0};
    size_t count = 0;
    for (size_t step = 0; step + 1 < program->step_count; step++) {
        uint8_t slot = 0;
        while (busy_until[slot] > step)
            slot++;
        busy_until[slot] = last_reader[MAX_LEAVES + step];
        slots[step] = slot;
        count = larger(count, slot + 1U);
    }
    return count;
}

size_t operator_effort(operator_id op)
{
#define WEIGHT(name, weight, formula) weight,
    static const unsigned char weights[] = {OPERATORS(WEIGHT)};
    return weights[op] == HEAVY ? HEAVY_EFFORT : 1;
}

size_t program_effort(const cell_program *program)
{
    size_t effort = 0;
    for (size_t step = 0; step < program->step_count; step++)
        effort += operator_effort(program->steps[step].op);
    return effort;
}
