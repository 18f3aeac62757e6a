/**
 * Matrices and scalars in files, with SystemDS's FILE.mtd sidecars. These calls block.
 */
#ifndef FERRY_IO_H
#define FERRY_IO_H

#include <ferry/matrix.h>

typedef enum {
    FERRY_FORMAT_AUTO, /**< Reading: ask the sidecar, or else the file. Writing: i-j-v text. */
    FERRY_FORMAT_CSV,
    FERRY_FORMAT_TEXT,   /**< Lines of `row column value`, counted from 1. */
    FERRY_FORMAT_IDX,    /**< MNIST's format; read only. The first dimension gives the rows. */
    FERRY_FORMAT_TSV,    /**< CSV whose separator is a tab, unless another is stated. */
    FERRY_FORMAT_MM,     /**< Matrix Market. */
    FERRY_FORMAT_LIBSVM, /**< The labels are the matrix's last column. */
    FERRY_FORMAT_NPY,    /**< NumPy's. The first dimension gives the rows. */
    FERRY_FORMAT_BINARY, /**< SystemDS's blocks. */
} ferry_format;

/**
 * The format that SystemDS or Ferry calls `name`, in any case.
 *
 * @retval FERRY_ERR_UNSUPPORTED Ferry knows the name, but cannot read or write that format.
 */
FERRY_API ferry_status ferry_format_parse(const char *name, ferry_format *out);

typedef enum { FERRY_UNSTATED, FERRY_NO, FERRY_YES } ferry_choice;

/** What the caller knows of a file. A field left zero is for the sidecar or the file to say. */
typedef struct {
    ferry_format format;
    ferry_choice header;    /**< CSV: the first line names the columns. */
    const char *separator;  /**< CSV, LIBSVM: what stands between fields; " " is any blanks. */
    size_t rows, cols;      /**< Reading: the size that the matrix must have. */
    ferry_choice fill;      /**< Reading CSV: every empty field is a cell, or is an error. */
    ferry_choice sparse;    /**< Writing CSV: leave zeros blank. */
    double fill_value;      /**< Reading CSV: what an empty field means. */
    const char *na_strings; /**< Reading CSV: comma-separated words that mean NaN. */
    /** Told of each guess that drops or fills part of a file, such as an unannounced header. */
    void (*notice)(const char *message, void *user);
    void *user;
    /**
     * Told, on the reading thread, after each MiB or so, how many of the bytes on disk have been
     * read. `total` is 0 for a pipe. To stop the read, it returns ferry_error_set().
     */
    ferry_status (*progress)(uint64_t done, uint64_t total, void *user);
    const char *index_separator; /**< LIBSVM: what follows an index; by default ":". */
    /**
     * Writing: words of a Matrix Market banner, as in "integer symmetric" or "array"; or NumPy's
     * type and order, as in "<f4" or ">i2 F". A matrix that does not fit it is refused.
     */
    const char *variant;
    size_t parts;            /**< Writing: make a folder of this many files, and not one file. */
    ferry_choice zero_based; /**< LIBSVM: indexes count from 0, as scikit-learn's do by default. */
    uint32_t reserved_word;
    uint64_t reserved[7];
} ferry_file_options;

/**
 * Reads a file, a pipe or a folder of part files, plain or gzipped, into a matrix of `type`.
 * `options` may be NULL. On failure `*out` is NULL. docs/formats.md says what is accepted.
 *
 * @retval FERRY_ERR_IO          The file could not be opened or read.
 * @retval FERRY_ERR_FORMAT      It is damaged, ambiguous, or at odds with `options` or its sidecar.
 * @retval FERRY_ERR_UNSUPPORTED It is in a format that Ferry knows but does not read.
 */
FERRY_API ferry_status ferry_matrix_read(ferry_engine *engine, ferry_type type, const char *path,
                                         const ferry_file_options *options, ferry_matrix **out);

/**
 * Writes `a` and its sidecar, creating missing folders, and gzips it if `path` ends in .gz. A
 * failure leaves the old files whole. A pipe, a device or standard output is written in place, and
 * gets no sidecar; nor do Matrix Market and NumPy files, which need none. `options` may be NULL.
 */
FERRY_API ferry_status ferry_matrix_write(const ferry_matrix *a, const char *path,
                                          const ferry_file_options *options);

typedef enum {
    FERRY_SCALAR_NONE, /**< The file holds a matrix, as far as its sidecar says. */
    FERRY_SCALAR_DOUBLE,
    FERRY_SCALAR_INT,
    FERRY_SCALAR_BOOLEAN,
    FERRY_SCALAR_STRING,
} ferry_scalar_kind;

/** What kind of scalar the sidecar of `path` announces, if there is a sidecar. */
FERRY_API ferry_status ferry_scalar_probe(const char *path, ferry_scalar_kind *out_kind);

/** The file's text, less its final line break. The caller gives it to free(). */
FERRY_API ferry_status ferry_scalar_read(const char *path, char **out_text);

/** Writes `text` and a sidecar that announces `kind`. */
FERRY_API ferry_status ferry_scalar_write(const char *text, ferry_scalar_kind kind,
                                          const char *path);

/**
 * For a process that is about to die, say of Ctrl-C: removes the temporary files of every write in
 * progress. Each file is left as it was, or else new and whole with its sidecar. From then on a
 * write of a file never returns. Call it once, from any thread, but not from a signal handler.
 */
FERRY_API void ferry_files_abandon(void);

enum { FERRY_DOUBLE_TEXT_SIZE = 32 };

/**
 * Spells `value` as SystemDS does (1.0, 0.001, 1.0E7, NaN, -Infinity), in any locale, with the
 * fewest digits that read back exactly. Returns the length.
 */
FERRY_API size_t ferry_double_format(double value, char out[FERRY_DOUBLE_TEXT_SIZE]);

#endif
