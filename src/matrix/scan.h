/*
 * Running aggregates. Each row or column is cut into chains. One round finds the chains' totals, a
 * scan of those gives what is carried into each chain, and a last round runs along them all at
 * once.
 */
#ifndef FERRY_MATRIX_SCAN_H
#define FERRY_MATRIX_SCAN_H

#include "matrix/site.h"

/* `out` has the shape of `in`; but a recurrence makes one column of two. */
ferry_status dense_scan_columns(const site *at, dense out, dense in, scan_kind kind);

/* Of any kind but a recurrence. */
ferry_status dense_scan_rows(const site *at, dense out, dense in, scan_kind kind);

#endif
