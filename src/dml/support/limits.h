/** How deep and how large a script may go, and the stack that makes going so deep safe. */
#ifndef DML_SUPPORT_LIMITS_H
#define DML_SUPPORT_LIMITS_H

#include <ferry/status.h>

enum {
    DML_MAX_NESTING = 1000,      /**< Levels of blocks, operators and brackets in one function. */
    DML_MAX_CALLS = 1000,        /**< Unfinished calls of the script's functions. */
    DML_MAX_LEVELS = 20000,      /**< The nesting of all those functions, added up. */
    DML_MAX_VALUES = 1 << 20,    /**< Their variables and arguments, added up. */
    DML_MAX_STRING = 0x7fffffff, /**< Bytes of a string, as in Java, or of a script. */
    DML_MAX_LIST_DEPTH = 100,    /**< Lists within lists. */
    DML_MAX_LIST_ENTRIES = 1 << 24, /**< Of a list and those within it, added up. */
};

/**
 * Calls `work` on a stack that holds DML_MAX_LEVELS of recursion in any build, whatever
 * `ulimit -s` says, and waits for it. Fails only if `work` could not be started.
 */
ferry_status dml_call_on_deep_stack(void (*work)(void *user), void *user);

#endif
