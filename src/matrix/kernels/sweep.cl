/* A work-group splits into teams, which take its tile's rows in turn, a pack at a time. */
typedef struct {
    ulong first_row, end_row; /* of the tile */
    ulong first_col;          /* of this work-item */
    uint team, teams;
    uint width; /* lanes in a team */
} walk;

INLINED walk walk_begin(sweep over)
{
    /* `team` counts a member for each cell, which is too many for a short row. */
    uint team = over.cols < MAX_TEAM * LANES ? larger(over.team / LANES, 1) : MAX_TEAM;
    uint id = get_local_id(0), members = GROUP == 1 ? 1 : team;
    walk w;
    w.first_row = get_group_id(1) * over.rows_per_item;
    w.end_row = smaller(w.first_row + over.rows_per_item, over.rows);
    w.first_col = get_group_id(0) * (ulong)TILE_COLS + id % members * LANES;
    w.team = id / members;
    w.teams = GROUP / members;
    w.width = members * LANES;
    return w;
}

/* Where the tile ends in `row`. */
INLINED ulong end_col(sweep over, ulong row)
{
    ulong length = smaller(over.cols, over.count - row * over.cols);
    return smaller((get_group_id(0) + 1) * (ulong)TILE_COLS, length);
}

INLINED pack load_operand(__global const real *cells, ulong how, real value, ulong cols, ulong row,
                          ulong col, ulong count)
{
    if (how == SPREAD_CONSTANT)
        return (pack)value;
    if (how == SPREAD_CELL || how == SPREAD_COLUMN)
        return (pack)cells[how == SPREAD_CELL ? 0 : row];
    return load_pack(cells + (how == SPREAD_ROW ? 0 : row * cols) + col, count);
}

#ifndef FUSED
/* The source of a fold's cells, where they are stored. A generated kernel computes them instead. */
typedef __global const real *source;

INLINED pack load_source(source from, ulong cols, ulong row, ulong col, ulong count)
{
    return load_pack(from + row * cols + col, count);
}
#endif
