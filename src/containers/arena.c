#include <ferry/arena.h>

#include "base/alloc.h"
#include "base/try.h"
#include "containers/shadow.h"

#include <inttypes.h>
#include <string.h>

enum { DEFAULT_ALIGNMENT = 16 };

struct ferry_arena {
    ferry_mirror mirror; /* of an array whose length is the capacity */
    ferry_shadow shadow;
    ferry_arena_growth growth;
    size_t size;
};

ferry_status ferry_arena_create(ferry_context *context, size_t capacity, ferry_arena_growth growth,
                                ferry_arena **out)
{
    FERRY_REQUIRE(out);
    *out = NULL;
    FERRY_REQUIRE(context);
    if (growth != FERRY_ARENA_FIXED && growth != FERRY_ARENA_GROWING)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%d is not a ferry_arena_growth", (int)growth);

    ferry_array *array;
    FERRY_TRY(ferry_array_create(context, FERRY_U8, capacity, &array));
    ferry_arena *arena = ferry_alloc(sizeof *arena);
    if (!arena) {
        ferry_array_destroy(array);
        return FERRY_ERR_HOST_MEMORY;
    }
    size_t limit = growth == FERRY_ARENA_FIXED ? capacity : PTRDIFF_MAX;
    *arena = (ferry_arena){
        .mirror = {.array = array, .limit = limit, .ledger = ferry_ledger_open(array)},
        .growth = growth};
    *out = arena;
    return FERRY_OK;
}

void ferry_arena_destroy(ferry_arena *arena)
{
    if (!arena)
        return;
    ferry_mirror_discard(&arena->mirror);
    ferry_shadow_clear(&arena->shadow);
    ferry_ledger_close(arena->mirror.ledger);
    ferry_array_destroy(arena->mirror.array);
    free(arena);
}

size_t ferry_arena_size(const ferry_arena *arena)
{
    return arena ? arena->size : 0;
}

size_t ferry_arena_capacity(const ferry_arena *arena)
{
    return arena ? ferry_array_count(arena->mirror.array) : 0;
}

ferry_handle ferry_arena_mark(const ferry_arena *arena)
{
    return ferry_arena_size(arena);
}

static ferry_status check_room(const ferry_arena *arena, size_t offset, size_t size)
{
    if (ferry_add(offset, size) <= arena->mirror.limit)
        return FERRY_OK;
    if (arena->growth == FERRY_ARENA_GROWING)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%zu bytes at offset %zu overflow any arena",
                               size, offset);
    return ferry_error_set(FERRY_ERR_FULL,
                           "the arena is full: %zu bytes at offset %zu would pass its fixed "
                           "capacity of %s",
                           size, offset, ferry_size_spell(arena->mirror.limit).text);
}

static ferry_status grow(ferry_arena *arena, size_t size)
{
    size_t capacity = ferry_arena_capacity(arena);
    if (size <= capacity)
        return FERRY_OK;
    return ferry_array_resize(arena->mirror.array,
                              ferry_max(size, ferry_min(2 * capacity, arena->mirror.limit)));
}

static ferry_status check_alignment(size_t alignment)
{
    if (alignment <= FERRY_ARENA_MAX_ALIGNMENT && alignment == ferry_power_of_two(alignment))
        return FERRY_OK;
    return ferry_error_set(FERRY_ERR_ARGUMENT,
                           "an alignment must be a power of two up to %d, and %zu is not",
                           FERRY_ARENA_MAX_ALIGNMENT, alignment);
}

static ferry_status open_bytes(ferry_arena *arena, const char *call, ferry_span span,
                               ferry_mode mode)
{
    return arena->mirror.ledger
               ? ferry_shadow_open(&arena->shadow, &arena->mirror, call, span, mode)
               : ferry_mirror_open(&arena->mirror, span, mode);
}

/* The shadow may have seen the same write, and once is enough. */
static ferry_status check_popped(ferry_arena *arena, const char *call, size_t end)
{
    ferry_ledger *ledger = arena->mirror.ledger;
    ferry_status status = ledger ? ferry_ledger_check_popped(ledger, call, end) : FERRY_OK;
    if (status != FERRY_OK)
        ferry_shadow_clear(&arena->shadow);
    return status;
}

ferry_status ferry_arena_allocate(ferry_arena *arena, size_t size, size_t alignment,
                                  ferry_handle *out, void **out_address)
{
    if (out_address)
        *out_address = NULL;
    FERRY_REQUIRE(out);
    *out = FERRY_NULL_HANDLE;
    FERRY_REQUIRE(arena);
    alignment = alignment ? alignment : DEFAULT_ALIGNMENT;
    FERRY_TRY(check_alignment(alignment));
    size_t offset = ferry_round_up(arena->size, alignment);
    FERRY_TRY(check_room(arena, offset, size));
    FERRY_TRY(check_popped(arena, __func__, offset + size));

    /* With their padding, blocks in a row are one run, and so one upload. */
    ferry_span added = {arena->size, offset + size};
    if (out_address)
        FERRY_TRY(open_bytes(arena, __func__, added, FERRY_OVERWRITE));
    ferry_status status = grow(arena, added.end);
    if (status != FERRY_OK) {
        ferry_mirror_truncate(&arena->mirror, arena->size);
        return status;
    }
    if (out_address) {
        memset(arena->mirror.bytes + added.begin, 0, ferry_span_size(added));
        *out_address = arena->mirror.bytes + offset;
    }
    if (arena->mirror.ledger)
        ferry_ledger_push(arena->mirror.ledger, (ferry_span){offset, added.end});
    arena->size = added.end;
    *out = offset;
    return FERRY_OK;
}

ferry_status ferry_arena_free_to(ferry_arena *arena, ferry_handle mark)
{
    FERRY_REQUIRE(arena);
    if (mark > arena->size)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "the mark %" PRIu64 " is above the top of the arena, at %zu", mark,
                               arena->size);
    if (arena->mirror.ledger)
        ferry_ledger_pop(arena->mirror.ledger, (ferry_span){mark, arena->size}, arena->mirror.bytes,
                         arena->mirror.usable);
    arena->size = mark;
    ferry_shadow_forget(&arena->shadow, (ferry_span){mark, SIZE_MAX});
    ferry_mirror_truncate(&arena->mirror, mark);
    return FERRY_OK;
}

static ferry_status check_mode(ferry_mode mode)
{
    if (mode == FERRY_READ || mode == FERRY_READWRITE || mode == FERRY_OVERWRITE)
        return FERRY_OK;
    return ferry_error_set(FERRY_ERR_ARGUMENT, "%d is not a ferry_mode", (int)mode);
}

ferry_status ferry_arena_resolve(ferry_arena *arena, ferry_handle handle, size_t size,
                                 ferry_mode mode, void **out_address)
{
    FERRY_REQUIRE(out_address);
    *out_address = NULL;
    FERRY_REQUIRE(arena);
    FERRY_TRY(check_mode(mode));
    if (handle == FERRY_NULL_HANDLE)
        return FERRY_OK;
    if (arena->mirror.ledger)
        FERRY_TRY(
            ferry_ledger_check_handle(arena->mirror.ledger, __func__, handle, size, arena->size));
    if (handle > arena->size || size > arena->size - handle)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "%zu bytes at handle %" PRIu64 " pass the top of the arena, at %zu",
                               size, handle, arena->size);
    FERRY_TRY(open_bytes(arena, __func__, (ferry_span){handle, handle + size}, mode));
    *out_address = ferry_arena_at(arena->mirror.bytes, handle);
    return FERRY_OK;
}

ferry_status ferry_arena_commit(ferry_arena *arena, ferry_mode mode, ferry_arg *out)
{
    FERRY_REQUIRE(out);
    *out = (ferry_arg){0};
    FERRY_REQUIRE(arena);
    FERRY_TRY(check_mode(mode));
    FERRY_TRY(check_popped(arena, __func__, SIZE_MAX));
    FERRY_TRY(
        ferry_shadow_check(&arena->shadow, &arena->mirror, __func__, (ferry_span){0, SIZE_MAX}));
    FERRY_TRY(ferry_mirror_save(&arena->mirror));
    ferry_shadow_clear(&arena->shadow);
    *out = ferry_range(arena->mirror.array, mode, 0, arena->size);
    return FERRY_OK;
}

ferry_status ferry_arena_copy_out(ferry_arena *arena, void *out, size_t room)
{
    FERRY_REQUIRE(arena);
    if (room < arena->size)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the arena's %zu bytes do not fit in %zu",
                               arena->size, room);
    if (arena->size)
        FERRY_REQUIRE(out);
    return ferry_mirror_read(&arena->mirror, arena->size, out);
}

ferry_status ferry_arena_adopt(ferry_arena *arena, const void *bytes, size_t size)
{
    FERRY_REQUIRE(arena);
    if (size)
        FERRY_REQUIRE(bytes);
    FERRY_TRY(check_room(arena, 0, size));
    FERRY_TRY(grow(arena, size));
    FERRY_TRY(ferry_mirror_replace(&arena->mirror, bytes, size));
    ferry_shadow_clear(&arena->shadow);
    if (arena->mirror.ledger)
        ferry_ledger_forget(arena->mirror.ledger);
    arena->size = size;
    return FERRY_OK;
}
