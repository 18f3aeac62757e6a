#include "matrix/sparse/sorter.h"

#include "matrix/sparse/writer.h"

#include <stdlib.h>
#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    SMALLEST_BATCH = 1 << 8,
    LARGEST_BATCH = 1 << 19,
    CHUNK_ENTRIES = 1 << 14,
    DIGIT_BITS = 11,
    DIGITS = 1 << DIGIT_BITS,
    ENTRIES_PER_TRIM = 1 << 21,
};

struct chunk {
    chunk *next;
    bool starts_run;
    ferry_array *entries;
};

static void free_chunk(chunk *c)
{
    ferry_array_destroy(c->entries);
    free(c);
}

static void free_chunks(chunk *c)
{
    while (c) {
        chunk *next = c->next;
        free_chunk(c);
        c = next;
    }
}

void sorter_clear(sorter *s)
{
    free_chunks(s->first);
    free(s->batch);
    *s = sorter_for(s->like);
}

/* Making runs */

static void sort_by_digit(keyed_entry *to, const keyed_entry *from, size_t count, unsigned shift)
{
    uint32_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    for (size_t digit = 0; digit < DIGITS; digit++)
        starts[digit + 1] += starts[digit];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

/* A stable radix sort, on only those bits in which the keys differ. */
static ferry_status sort_batch(sorter *s)
{
    uint64_t differing = 0;
    bool is_sorted = true, has_sorted_columns = true;
    for (size_t i = 1; i < s->batched; i++) {
        uint64_t before = s->batch[i - 1].key, key = s->batch[i].key;
        differing |= before ^ key;
        is_sorted &= before <= key;
        has_sorted_columns &= (uint32_t)before <= (uint32_t)key;
    }
    if (is_sorted)
        return FERRY_OK;

    keyed_entry *spare = malloc(s->batch_capacity * sizeof *spare);
    if (!spare)
        return no_memory_for("sorting the entries of a sparse matrix");
    for (unsigned shift = has_sorted_columns ? 32 : 0; shift < 64 && differing >> shift;
         shift += DIGIT_BITS) {
        shift += (unsigned)__builtin_ctzll(differing >> shift);
        keyed_entry *sorted = spare;
        sort_by_digit(sorted, s->batch, s->batched, shift);
        spare = s->batch;
        s->batch = sorted;
    }
    free(spare);
    return FERRY_OK;
}

static ferry_status add_chunk(sorter *s, const keyed_entry *sorted, size_t count)
{
    chunk *c = calloc(1, sizeof *c);
    if (!c)
        return no_memory_for("the entries of a sparse matrix");
    c->starts_run = !s->last || sorted[0].key < s->last_key;
    s->runs += c->starts_run;
    s->last_key = sorted[count - 1].key;
    *(s->last ? &s->last->next : &s->first) = c;
    s->last = c;

    ferry_ptr view;
    TRY(ferry_array_create(s->like.engine->context, FERRY_STRUCT(keyed_entry), count, &c->entries));
    TRY(ferry_acquire_host(ferry_whole(c->entries, FERRY_OVERWRITE), &view));
    memcpy(view.data, sorted, count * sizeof *sorted);
    ferry_release(&view);
    return FERRY_OK;
}

static ferry_status store_batch(sorter *s)
{
    TRY(sort_batch(s));
    size_t step = smaller(CHUNK_ENTRIES, window_stride(s->like));
    for (size_t first = 0; first < s->batched; first += step)
        TRY(add_chunk(s, s->batch + first, smaller(step, s->batched - first)));
    s->batched = 0;
    return FERRY_OK;
}

ferry_status sorter_make_room(sorter *s)
{
    if (s->batch_capacity == LARGEST_BATCH)
        return store_batch(s);
    size_t capacity = larger(2 * s->batch_capacity, SMALLEST_BATCH);
    keyed_entry *batch = realloc(s->batch, capacity * sizeof *batch);
    if (!batch)
        return no_memory_for("the entries of a sparse matrix");
    s->batch = batch;
    s->batch_capacity = capacity;
    return FERRY_OK;
}

ferry_status sorter_add_all(sorter *s, source a, bool transposes)
{
    reader r = reader_in_order(a);
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < a.layout.rows && status == FERRY_OK; row++) {
        entries found;
        status = reader_row(&r, row, &found);
        for (size_t i = 0; i < found.count && status == FERRY_OK; i++) {
            size_t col = found.columns[i];
            status = sorter_add(s, transposes ? col : row, transposes ? row : col,
                                entry_value(&found, i));
        }
    }
    reader_close(&r);
    return status;
}

/* Merging them */

/* A run is read through a copy, as views of very many might not fit in the host's budget. */
enum { RUN_BUFFER = 1 << 10 };

typedef struct {
    chunk *chunks; /* that are left */
    size_t taken;  /* from the first of them */
    size_t next, end;
    keyed_entry buffer[RUN_BUFFER];
} run;

/* Leaves `end` 0 if there is nothing left. */
static ferry_status refill(run *r)
{
    r->next = r->end = 0;
    chunk *c = r->chunks;
    if (!c)
        return FERRY_OK;
    size_t left = ferry_array_count(c->entries) - r->taken;
    ferry_ptr view;
    TRY(ferry_acquire_host(ferry_range(c->entries, FERRY_READ, r->taken, smaller(left, RUN_BUFFER)),
                           &view));
    r->end = view.count;
    memcpy(r->buffer, view.data, r->end * sizeof *r->buffer);
    ferry_release(&view);
    r->taken += r->end;
    if (r->end == left) {
        r->chunks = c->next;
        r->taken = 0;
        free_chunk(c);
    }
    return FERRY_OK;
}

typedef struct {
    uint64_t key;
    run *from; /* breaks ties, so that a cell's entries keep their order */
} head;

static bool precedes(head a, head b)
{
    return a.key < b.key || (a.key == b.key && a.from < b.from);
}

static void sift_down(head *heap, size_t count, size_t parent)
{
    head sinking = heap[parent];
    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], sinking))
            break;
        heap[parent] = heap[child];
    }
    heap[parent] = sinking;
}

/* The matrix grows in pages of its own, so the heap must give back those that the runs have left.
 */
static void return_freed_memory(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static ferry_status merge(run *runs, head *heap, size_t count, writer *w)
{
    for (size_t i = 0; i < count; i++) {
        TRY(refill(&runs[i]));
        heap[i] = (head){runs[i].buffer[0].key, &runs[i]};
    }
    for (size_t i = count / 2; i-- > 0;)
        sift_down(heap, count, i);

    double sum = 0;
    for (size_t merged = 1; count > 0 && w->status == FERRY_OK; merged++) {
        run *r = heap[0].from;
        uint64_t key = heap[0].key;
        sum += r->buffer[r->next++].value;
        if (r->next == r->end)
            TRY(refill(r));
        heap[0] = r->end > 0 ? (head){r->buffer[r->next].key, r} : heap[--count];
        sift_down(heap, count, 0);
        if (count == 0 || heap[0].key != key) {
            writer_put(w, key >> 32, (uint32_t)key, sum);
            sum = 0;
        }
        if (merged % ENTRIES_PER_TRIM == 0)
            return_freed_memory();
    }
    return FERRY_OK;
}

static void hand_out_chunks(sorter *s, run *runs)
{
    for (run *r = runs; s->first; r++) {
        chunk *last = r->chunks = s->first;
        while (last->next && !last->next->starts_run)
            last = last->next;
        s->first = last->next;
        last->next = NULL;
    }
}

static ferry_status merge_runs(sorter *s, writer *w)
{
    TRY(store_batch(s));
    run *runs = calloc(s->runs + 1, sizeof *runs);
    head *heap = calloc(s->runs + 1, sizeof *heap);
    ferry_status status = runs && heap ? FERRY_OK : no_memory_for("merging a matrix's entries");
    if (status == FERRY_OK) {
        hand_out_chunks(s, runs);
        status = merge(runs, heap, s->runs, w);
        for (size_t i = 0; i < s->runs; i++)
            free_chunks(runs[i].chunks);
    }
    free(heap);
    free(runs);
    return status;
}

ferry_status sorter_finish(sorter *s, size_t rows, size_t cols, csr **out)
{
    writer w;
    writer_begin(&w, layout_sized(s->like, rows, cols), s->count);
    ferry_status status = w.status == FERRY_OK ? merge_runs(s, &w) : w.status;
    sorter_clear(s);
    return writer_end(&w, status, out);
}
