/**
 * How calls and tasks report failure. The library never aborts or exits. It prints, to stderr, only
 * under FERRY_CHECK, FERRY_LOG or FERRY_STATS, or to say that a trace cannot be written.
 */
#ifndef FERRY_STATUS_H
#define FERRY_STATUS_H

#include <ferry/linkage.h>

typedef enum {
    FERRY_OK = 0,
    FERRY_ERR_ARGUMENT,      /**< The caller asked for something that makes no sense. */
    FERRY_ERR_NO_DEVICE,     /**< The driver or the device is not there. */
    FERRY_ERR_DEVICE_MEMORY, /**< The work cannot fit in the device's budget. */
    FERRY_ERR_HOST_MEMORY,   /**< The host has run out of memory or threads. */
    FERRY_ERR_BUSY,          /**< The call would wait for ever, as on its own thread's view. */
    FERRY_ERR_BUILD,         /**< A kernel did not compile. */
    FERRY_ERR_DEVICE,        /**< The driver or the device failed. */
    FERRY_ERR_UNSUPPORTED,   /**< This device, or this release, cannot do that. */
    FERRY_ERR_IO,            /**< A file could not be opened, read or written. */
    FERRY_ERR_FORMAT,        /**< A file's contents are not what its format allows. */
    FERRY_ERR_FULL,          /**< A fixed capacity has run out. */
} ferry_status;

/** The enumerator's own name, such as "FERRY_ERR_BUSY". */
FERRY_API const char *ferry_status_name(ferry_status status);

/**
 * What this thread's last failed call has to say; for FERRY_ERR_BUILD, the compiler's log.
 * Never NULL. The text is valid until the thread's next call into Ferry.
 */
FERRY_API const char *ferry_error_message(void);

/**
 * Sets this thread's message and returns `status`, so that a C task or a library built on Ferry
 * fails as Ferry does. The arguments may include ferry_error_message(). Allocates nothing, and
 * cuts a message at 8 KiB.
 */
FERRY_API ferry_status ferry_error_set(ferry_status status, const char *format, ...)
    FERRY_PRINTF(2, 3);

#endif
