/* What a driver must supply. Back ends are mechanism only: pooling, coherence, eviction and
 * scheduling live above them. */
#ifndef FERRY_BACKEND_BACKEND_H
#define FERRY_BACKEND_BACKEND_H

#include <ferry/device.h>
#include <ferry/pointer.h>

/* Each back end gives these its own meaning. */
typedef struct ferry_driver ferry_driver;         /* an open device */
typedef struct ferry_buffer ferry_buffer;         /* memory that the device can use */
typedef struct ferry_signal ferry_signal;         /* the end of one command */
typedef struct ferry_executable ferry_executable; /* one built kernel */

/* How the host and a device use memory that both can see. */
typedef enum {
    FERRY_SHARING_NONE,
    FERRY_SHARING_BY_TURNS, /* the host has it, but between FERRY_COMMAND_TAKE and _YIELD */
    FERRY_SHARING_AT_ONCE,
} ferry_sharing;

/* The language that `build` takes. */
typedef enum { FERRY_DIALECT_OPENCL, FERRY_DIALECT_CUDA } ferry_dialect;

typedef struct {
    ferry_device_info info; /* all but `spec`, `budget` and `has_shared_space` */
    size_t alignment;       /* of the offsets that `carve` takes */
    size_t constant_memory; /* the largest buffer that a __constant pointer may be given */
    ferry_sharing pinned;   /* for FERRY_SPACE_HOST; never FERRY_SHARING_NONE */
    ferry_sharing shared;   /* for FERRY_SPACE_SHARED */
    /* An upload, or FERRY_COMMAND_TAKE, may read the host's memory as soon as it is enqueued. */
    bool reads_host_at_once;
    ferry_dialect dialect;
    char identity[512]; /* differs wherever a built kernel might */
} ferry_description;

typedef struct {
    void *adopted; /* the user's own context to work in, or NULL */
    bool is_timed; /* FERRY_COMMAND_STAMP will be used */
} ferry_open_options;

/* Memory that both the host and a device can see. */
typedef struct {
    ferry_buffer *buffer;
    void *address;
    void *storage, *storage_address; /* the back end's own */
} ferry_visible;

/* A device has one in-order driver queue for each, so that copies overlap kernels. */
typedef enum { FERRY_LANE_UPLOAD, FERRY_LANE_COMPUTE, FERRY_LANE_DOWNLOAD, FERRY_LANES } ferry_lane;

/* Device memory is a buffer and an offset, because OpenCL's buffers are not pointers. */
typedef struct {
    ferry_buffer *buffer; /* NULL for host memory */
    size_t offset;
    void *host;
} ferry_place;

typedef struct {
    enum { FERRY_PASS_BUFFER, FERRY_PASS_VALUE, FERRY_PASS_LOCAL } kind;
    ferry_buffer *buffer; /* NULL if the piece touches none of the array */
    int64_t offset;       /* bytes from the buffer to index 0, which may lie outside it */
    const void *value;
    size_t size; /* of the value or the local memory */
} ferry_launch_arg;

/* One piece of a launch. The kernel was rewritten to take it; see kernel/rewrite.h. */
typedef struct {
    ferry_executable *program;
    const ferry_launch_arg *args;
    size_t arg_count;
    unsigned dimensions;
    size_t local[3];
    size_t first[3], end[3]; /* the piece's items; the last work-group may overhang them */
    size_t whole[3];         /* the size of the launch that it is a piece of */
} ferry_launch_piece;

/* The last parameter of a kernel that was rewritten for OpenCL, a ulong16. It is one, since drivers
 * pay for each parameter at every launch. Any further array has a long after it, for its offset. */
enum { FERRY_VECTOR_OFFSETS = 8 };
typedef struct {
    uint64_t whole[4], end[4]; /* the fourth of each is 1 */
    int64_t offsets[FERRY_VECTOR_OFFSETS];
} ferry_piece_vector;

typedef struct {
    enum {
        FERRY_COMMAND_COPY, /* with a buffer on at least one side */
        FERRY_COMMAND_FILL,
        FERRY_COMMAND_LAUNCH,
        FERRY_COMMAND_MARK,  /* does nothing, in its turn */
        FERRY_COMMAND_STAMP, /* likewise, with a signal that `elapsed` can read */
        /* For visible memory, whose place `to` has both its buffer and its address */
        FERRY_COMMAND_PREFETCH, /* toward the host if on the download lane, else the device */
        FERRY_COMMAND_TAKE,
        FERRY_COMMAND_YIELD,
    } kind;
    /* Host memory may be pageable. It must last until the command has ended, and may be touched
     * only once the command's turn has come. */
    ferry_place from, to;
    ferry_driver *peer; /* whose buffer `from` is, if not this driver's */
    size_t size;        /* not 0 */
    uint32_t pattern;   /* a fill's four bytes. If its offset or size is no multiple of four, they
                         * repeat with a period that divides both. */
    const ferry_launch_piece *launch;
} ferry_command;

typedef struct {
    const char *name;
    const char *source; /* in the device's dialect; unused if there is a binary */
    const void *binary;
    size_t binary_size;
    const char *options; /* for the dialect's compiler, between spaces; may be NULL */
    /* It was not rewritten: it takes an array as one pointer, and nothing about its piece. */
    bool is_native;
} ferry_build_request;

typedef struct {
    ferry_executable *program;
    size_t max_group_size;
    size_t required_group[3]; /* zeros unless the source fixes it */
    size_t local_memory;      /* what the kernel declares for itself */
} ferry_built;

/* `build`, `save`, `wait`, `enter` and `leave` may run on any thread at any time. Other calls on
 * one driver never overlap, though they come from many threads. Entries are required unless marked
 * optional. The host's back end stops at `describe`, since it has nothing to open. */
typedef struct {
    const char *name;
    /* FERRY_ERR_NO_DEVICE, with what is missing, rather than a count of 0. */
    ferry_status (*count)(unsigned *out_count);
    ferry_status (*describe)(unsigned index, ferry_description *out);

    /* Optional: whether the user's own context includes the device. */
    ferry_status (*is_within)(unsigned index, void *adopted, bool *out_is_within);

    ferry_status (*open)(unsigned index, const ferry_open_options *options, ferry_driver **out);
    void (*close)(ferry_driver *driver);
    /* Optional: the driver's estimate of the device memory that is free now. */
    ferry_status (*measure_free)(ferry_driver *driver, size_t *out_bytes);
    /* Optional: whether `driver` can copy from buffers of `peer`, another of this back end's, and
     * each can wait for the other's signals. */
    bool (*reaches)(ferry_driver *driver, ferry_driver *peer);

    /* FERRY_ERR_DEVICE_MEMORY lets the core evict and try again. */
    ferry_status (*allocate)(ferry_driver *driver, size_t size, ferry_buffer **out);
    /* A part of an allocation that commands can use while others use other parts. */
    ferry_status (*carve)(ferry_driver *driver, ferry_buffer *parent, size_t offset, size_t size,
                          ferry_buffer **out);
    /* For buffers of both kinds, once no command uses them. */
    void (*free)(ferry_driver *driver, ferry_buffer *buffer);
    /* In FERRY_SPACE_HOST or FERRY_SPACE_SHARED. It starts as the host's, and ends so. */
    ferry_status (*allocate_visible)(ferry_driver *driver, ferry_space space, size_t size,
                                     ferry_visible *out);
    void (*free_visible)(ferry_driver *driver, ferry_space space, ferry_visible memory);

    /* FERRY_ERR_BUILD comes with the log. */
    ferry_status (*build)(ferry_driver *driver, const ferry_build_request *request,
                          ferry_built *out);
    /* A binary for `build`, which the caller frees. */
    ferry_status (*save)(ferry_executable *program, void **out_binary, size_t *out_size);
    /* Launches already enqueued still run. */
    void (*discard)(ferry_executable *program);

    /* Starts `command` once the lane's earlier commands and all of `after`, at most FERRY_LANES
     * signals, have ended. It does not block. A failure means that nothing was enqueued. */
    ferry_status (*enqueue)(ferry_driver *driver, ferry_lane lane, const ferry_command *command,
                            ferry_signal *const *after, size_t after_count, ferry_signal **out);
    /* FERRY_ERR_BUSY, with no message, until the command has ended; then its status. */
    ferry_status (*poll)(ferry_signal *signal);
    /* Sleeps until `poll` has an answer. */
    void (*wait)(ferry_signal *signal);
    void (*forget)(ferry_signal *signal);
    /* Seconds between two stamps that have ended; negative if `stop` came first. */
    ferry_status (*elapsed)(ferry_signal *start, ferry_signal *stop, double *out_seconds);
    /* Sleeps until the compute lane is empty, for when not even a mark can be enqueued. */
    ferry_status (*drain)(ferry_driver *driver);

    /* The driver's own names for the compute lane and for a place, for the user's code. */
    void *(*native_stream)(ferry_driver *driver);
    void *(*native_memory)(ferry_place place, size_t *out_offset);
    /* Optional: makes the device this thread's for the length of a C task. They may nest. */
    ferry_status (*enter)(ferry_driver *driver);
    void (*leave)(ferry_driver *driver);
} ferry_backend;

extern const ferry_backend ferry_cpu_backend, ferry_cuda_backend, ferry_opencl_backend;

#endif
