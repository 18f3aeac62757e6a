#include "check/ledger.h"

#include "check/quarantine.h"

#include <inttypes.h>
#include <sys/mman.h>

struct ferry_ledger {
    ferry_array *array;
    ferry_span *blocks; /* the living, in order */
    size_t count, capacity;
    ferry_span_set starts, ends; /* of the blocks that have been popped */

    ferry_span poisoned; /* popped bytes in the working copy */
    const char *copy;
};

ferry_ledger *ferry_ledger_open(ferry_array *array)
{
    ferry_context *context = array->context;
    ferry_ledger *ledger = context->inspector ? ferry_alloc(sizeof *ledger) : NULL;
    if (!ledger)
        return NULL;
    ledger->array = array;
    ferry_array_set_name(array, "arena");
    ferry_checker_of(context)->arenas++;
    return ledger;
}

void ferry_ledger_close(ferry_ledger *ledger)
{
    if (!ledger)
        return;
    ferry_checker_of(ledger->array->context)->arenas--;
    ferry_ledger_forget(ledger);
    free(ledger->blocks);
    free(ledger);
}

void ferry_ledger_forget(ferry_ledger *ledger)
{
    ledger->count = 0;
    ferry_set_clear(&ledger->starts);
    ferry_set_clear(&ledger->ends);
}

void ferry_ledger_push(ferry_ledger *ledger, ferry_span block)
{
    ferry_span *blocks =
        ferry_grow(ledger->blocks, &ledger->capacity, ledger->count + 1, sizeof *blocks);
    if (!blocks) {
        ferry_ledger_forget(ledger); /* or the new block's handle might seem stale */
        return;
    }
    ledger->blocks = blocks;
    blocks[ledger->count++] = block;
}

/* How many living blocks start before `position`. */
static size_t count_before(const ferry_ledger *ledger, size_t position)
{
    size_t low = 0, high = ledger->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ledger->blocks[middle].begin < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static ferry_span byte_at(size_t position)
{
    return (ferry_span){position, position + 1};
}

void ferry_ledger_pop(ferry_ledger *ledger, ferry_span popped, char *copy, size_t copy_size)
{
    size_t kept = count_before(ledger, popped.begin);
    for (size_t i = kept; i < ledger->count; i++) {
        /* Without the memory, a stale handle is only missed. */
        (void)ferry_set_add(&ledger->starts, byte_at(ledger->blocks[i].begin));
        (void)ferry_set_add(&ledger->ends, byte_at(ledger->blocks[i].end));
    }
    ledger->count = kept;

    ferry_span open = ferry_span_common(popped, (ferry_span){0, copy_size});
    if (ferry_span_is_empty(open))
        return;
    ferry_poison(copy + open.begin, ferry_span_size(open), open.begin);
    bool joins = open.end == ledger->poisoned.begin;
    ledger->poisoned = (ferry_span){open.begin, joins ? ledger->poisoned.end : open.end};
    ledger->copy = copy;
}

/* Below the top any bytes may be resolved, so it takes a popped block's very bytes, starting in the
 * middle of a newer block and reaching out of it. */
static bool is_stale(const ferry_ledger *ledger, size_t handle, size_t size, size_t top)
{
    if (!ferry_set_measure(&ledger->starts, byte_at(handle)))
        return false;
    if (handle > top || size > top - handle)
        return true;
    size_t count = count_before(ledger, handle + 1);
    const ferry_span *around = count ? &ledger->blocks[count - 1] : NULL;
    return around && around->begin < handle && handle < around->end &&
           handle + size > around->end && ferry_set_measure(&ledger->ends, byte_at(handle + size));
}

ferry_status ferry_ledger_check_handle(const ferry_ledger *ledger, const char *call,
                                       ferry_handle handle, size_t size, size_t top)
{
    if (!is_stale(ledger, handle, size, top))
        return FERRY_OK;
    return ferry_finding("%s() was given the stale arena handle %" PRIu64
                         ", whose block ferry_arena_free_to() has popped",
                         call, handle);
}

ferry_status ferry_ledger_check_popped(ferry_ledger *ledger, const char *call, size_t end)
{
    ferry_span due = ferry_span_common(ledger->poisoned, (ferry_span){0, end});
    size_t size = ferry_span_size(due);
    if (!size)
        return FERRY_OK;
    size_t intact = ferry_poison_length(ledger->copy + due.begin, size, due.begin);
    ledger->poisoned.begin = due.end;
    if (intact == size)
        return FERRY_OK;
    return ferry_finding("%s() found byte %zu of the arena written through the address of a block "
                         "that ferry_arena_free_to() had popped",
                         call, due.begin + intact);
}

void ferry_ledger_retire(ferry_ledger *ledger, void *mapping, size_t size)
{
    ferry_context *context = ledger->array->context;
    ledger->poisoned = (ferry_span){0};
    if (ferry_context_lock(context) != FERRY_OK) {
        (void)munmap(mapping, size);
        return;
    }
    ferry_quarantine(ferry_checker_of(context), mapping, size, "an arena",
                     "ferry_arena_commit(), _adopt() or _destroy() had ended its addresses");
    pthread_mutex_unlock(&context->lock);
}
