/* The two steps of a fold, for the host and for kernels. Whoever includes this defines `pack`. */
#ifndef FERRY_MATRIX_FOLD_STEPS_H
#define FERRY_MATRIX_FOLD_STEPS_H

/* The pairings of a term with a merge that operations use. Each gets a loop of its own. */
#define FOLDS(X)        \
    X(CELL, ADD)        \
    X(SQUARE, ADD)      \
    X(PRODUCT, ADD)     \
    X(DEVIATION, ADD)   \
    X(CELL, MULTIPLY)   \
    X(CELL, MIN)        \
    X(CELL, MAX)        \
    X(CELL, MIN_NUMBER) \
    X(CELL, MAX_NUMBER) \
    X(MATCH, MAX)

INLINED pack term_of(term_id term, pack a, pack b, pack column)
{
#define TERM(name, formula) \
    case TERM_##name:       \
        return (formula);
    switch (term) {
        TERMS(TERM)
    }
    return a;
}

INLINED pack merged(merge_id merge, pack x, pack y)
{
#define MERGE(name, formula, neutral) \
    case MERGE_##name:                \
        return (formula);
    switch (merge) {
        MERGES(MERGE)
    }
    return x;
}

#endif
