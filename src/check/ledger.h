/* An arena's blocks, living and popped, to tell a stale handle. A handle is only an offset, so one
 * that would also make sense in a living block cannot be told. Call these without the lock. */
#ifndef FERRY_CHECK_LEDGER_H
#define FERRY_CHECK_LEDGER_H

#include "base/span.h"

#include <ferry/arena.h>

typedef struct ferry_ledger ferry_ledger;

/* NULL unless the context is checked. Only `close` takes NULL. */
ferry_ledger *ferry_ledger_open(ferry_array *array);
void ferry_ledger_close(ferry_ledger *ledger);

void ferry_ledger_push(ferry_ledger *ledger, ferry_span block);

/* `popped` runs to the top. `copy` is the host's working copy of the first `copy_size` bytes. */
void ferry_ledger_pop(ferry_ledger *ledger, ferry_span popped, char *copy, size_t copy_size);

/* The arena has adopted other blocks. */
void ferry_ledger_forget(ferry_ledger *ledger);

/* Refuses a stale handle. `call` is for the message. */
ferry_status ferry_ledger_check_handle(const ferry_ledger *ledger, const char *call,
                                       ferry_handle handle, size_t size, size_t top);

/* Refuses, once, if the host has written below `end` through the address of a popped block. Those
 * bytes are then no longer watched. */
ferry_status ferry_ledger_check_popped(ferry_ledger *ledger, const char *call, size_t end);

/* Takes over the mapping of the working copy, whose addresses have ended. */
void ferry_ledger_retire(ferry_ledger *ledger, void *mapping, size_t size);

#endif
