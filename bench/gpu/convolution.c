/* The three passes of a 3 x 3 convolution, with their operands resident: through cuDNN, through
 * Ferry to cuDNN, and through Ferry's own kernel. The peer uses the algorithms that Ferry does, but
 * keeps its descriptors and its results. */
#include "entrant.h"
#include "gpu/races.h"
#include "matrix/cuda/dnn_declarations.h"
#include "matrix/cuda/library.h"

#include <ferry/neural.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CUDNN, FERRY, OWN_KERNEL };
enum { WINDOW = 3 };

/* A pass is named for what it makes from the other two. */
typedef enum { MAPS, IMAGES, FILTERS, ROLES } role;

typedef struct {
    const track *on;
    ferry_type type;
    int images, channels, side; /* there are as many filters as channels */
    size_t batch;
    size_t rows[ROLES], cols[ROLES];
    void *cells[ROLES]; /* on the host, in the problem's type */
    role made;
} problem;

static size_t bytes_of(const problem *p, role which)
{
    return p->rows[which] * p->cols[which] * ferry_type_size(p->type);
}

static void add_operand(problem *p, role which, int rows, int cols)
{
    size_t count = (p->rows[which] = (size_t)rows) * (p->cols[which] = (size_t)cols);
    double *digits = random_cells(count, which), *cells = random_cells(count, which);
    fill_with_digits(digits, count, which + 1);
    for (size_t i = 0; i < count; i++) {
        if (p->type == FERRY_F32)
            ((float *)cells)[i] = (float)digits[i];
        else
            cells[i] = digits[i];
    }
    p->cells[which] = cells;
    free(digits);
}

/* The peer */

static cudnn_calls dnn;

typedef struct {
    const problem *p;
    cudnn_handle handle;
    cudnn_tensor planes; /* images and maps are alike */
    cudnn_filters filters;
    cudnn_convolution how;
    cu_address operands[ROLES], out;
    void *workspace;
    size_t workspace_size;
} peer;

static peer peer_create(const problem *p)
{
    peer raw = {.p = p};
    unsigned type = p->type == FERRY_F64 ? CUDNN_DOUBLES : CUDNN_FLOATS;
    MUST(dnn.create(&raw.handle));
    MUST(dnn.set_stream(raw.handle, p->on->stream));
    MUST(dnn.create_tensor(&raw.planes));
    MUST(dnn.set_tensor(raw.planes, CUDNN_BY_PLANES, type, p->images, p->channels, p->side,
                        p->side));
    MUST(dnn.create_filters(&raw.filters));
    MUST(dnn.set_filters(raw.filters, type, CUDNN_BY_PLANES, p->channels, p->channels, WINDOW,
                         WINDOW));
    MUST(dnn.create_convolution(&raw.how));
    MUST(dnn.set_convolution(raw.how, 1, 1, 1, 1, 1, 1, CUDNN_UNFLIPPED, type));
    MUST(dnn.set_math(raw.how, p->type == FERRY_F64 ? CUDNN_ANY_MATH : CUDNN_WITHOUT_TF32));

    size_t sizes[ROLES];
    MUST(dnn.measure_forward(raw.handle, raw.planes, raw.filters, raw.how, raw.planes,
                             CUDNN_FORWARD_INDEXED, &sizes[MAPS]));
    MUST(dnn.measure_image_gradient(raw.handle, raw.filters, raw.planes, raw.how, raw.planes,
                                    CUDNN_REPEATABLE_GRADIENT, &sizes[IMAGES]));
    MUST(dnn.measure_filter_gradient(raw.handle, raw.planes, raw.planes, raw.how, raw.filters,
                                     CUDNN_REPEATABLE_GRADIENT, &sizes[FILTERS]));
    for (role i = 0; i < ROLES; i++) {
        raw.workspace_size = sizes[i] > raw.workspace_size ? sizes[i] : raw.workspace_size;
        raw.operands[i] = raw_device_memory(bytes_of(p, i));
        raw_upload(raw.operands[i], p->cells[i], bytes_of(p, i), p->on->stream);
    }
    raw.workspace = raw_pointer(raw_device_memory(raw.workspace_size + 1));
    raw.out = raw_device_memory(bytes_of(p, MAPS) + bytes_of(p, FILTERS));
    return raw;
}

static void run_peer(void *state)
{
    const peer *raw = state;
    bool has_doubles = raw->p->type == FERRY_F64;
    const void *one = has_doubles ? (void *)&(double){1} : &(float){1};
    const void *zero = has_doubles ? (void *)&(double){0} : &(float){0};
    void *x = raw_pointer(raw->operands[IMAGES]), *w = raw_pointer(raw->operands[FILTERS]);
    void *y = raw_pointer(raw->operands[MAPS]), *out = raw_pointer(raw->out);
#define USING(algorithm) raw->how, algorithm, raw->workspace, raw->workspace_size, zero
    for (size_t i = 0; i < raw->p->batch; i++) {
        if (raw->p->made == MAPS)
            MUST(dnn.forward(raw->handle, one, raw->planes, x, raw->filters, w,
                             USING(CUDNN_FORWARD_INDEXED), raw->planes, out));
        else if (raw->p->made == IMAGES)
            MUST(dnn.image_gradient(raw->handle, one, raw->filters, w, raw->planes, y,
                                    USING(CUDNN_REPEATABLE_GRADIENT), raw->planes, out));
        else
            MUST(dnn.filter_gradient(raw->handle, one, raw->planes, x, raw->planes, y,
                                     USING(CUDNN_REPEATABLE_GRADIENT), raw->filters, out));
    }
    MUST(cu.StreamSynchronize(raw->p->on->stream));
}

/* Answers arrive in the problem's type. */

static const problem *current;

static void spread_to_doubles(double *answer)
{
    size_t count = current->rows[current->made] * current->cols[current->made];
    if (current->type == FERRY_F64)
        return;
    float *floats = memcpy(random_cells(count, 0), answer, count * sizeof *floats);
    for (size_t i = 0; i < count; i++)
        answer[i] = floats[i];
    free(floats);
}

static void answer_peer(void *state, double *out)
{
    const peer *raw = state;
    raw_download(out, raw->out, bytes_of(raw->p, raw->p->made), raw->p->on->stream);
    spread_to_doubles(out);
}

static void answer_ferry(void *state, double *out)
{
    entrant_answer(state, out);
    spread_to_doubles(out);
}

/* Ferry */

static ferry_status convolve(const ferry_matrix *a, const ferry_matrix *b, ferry_matrix **out)
{
    size_t side = (size_t)current->side;
    ferry_sliding_window same = {
        (size_t)current->channels, {side, side}, {WINDOW, WINDOW}, {1, 1}, .padding = {1, 1}};
    return current->made == MAPS     ? ferry_matrix_convolve(same, a, b, out)
           : current->made == IMAGES ? ferry_matrix_convolve_image_gradient(same, a, b, out)
                                     : ferry_matrix_convolve_filter_gradient(same, a, b, out);
}

static entrant enter(const problem *p, ferry_library_use libraries)
{
    role a = p->made == IMAGES ? FILTERS : IMAGES, b = p->made == MAPS ? FILTERS : MAPS;
    entrant ours = {track_engine(p->on, libraries), p->on->queue, convolve, .batch = p->batch};
    ours.a = matrix_of(ours.engine, p->type, p->rows[a], p->cols[a], p->cells[a]);
    ours.b = matrix_of(ours.engine, p->type, p->rows[b], p->cols[b], p->cells[b]);
    return ours;
}

static void race_pass(const problem *p, peer *raw)
{
    static const char *const names[] = {
        [MAPS] = "conv", [IMAGES] = "conv dX", [FILTERS] = "conv dW"};
    char title[32], own_title[48];
    snprintf(title, sizeof title, "%s, %s", names[p->made],
             p->type == FERRY_F64 ? "doubles" : "floats");
    snprintf(own_title, sizeof own_title, "%s, own kernel", title);
    entrant ours = enter(p, FERRY_LIBRARIES_AUTO), own = enter(p, FERRY_LIBRARIES_NEVER);

    race r = {.title = title, .answer_length = p->rows[p->made] * p->cols[p->made]};
    r.runners[CUDNN] = (runner){"cuDNN", run_peer, answer_peer, raw};
    r.runners[FERRY] = (runner){"Ferry", entrant_run, answer_ferry, &ours};
    r.runners[OWN_KERNEL] = (runner){"Ferry's own kernel", entrant_run, answer_ferry, &own};
    race_times times = track_measure(p->on, &r);
    if (ferry_engine_op_counts(ours.engine).library_tasks == 0)
        require(ferry_error_set(FERRY_ERR_UNSUPPORTED, "Ferry did not use cuDNN"));

    double flops = 2.0 * (double)(p->batch * p->rows[MAPS] * p->cols[MAPS] * p->cols[FILTERS]);
    table_row row = {title, FERRY, CUDNN, TERAFLOPS, flops, .form = SHARE_OF_RATE};
    table_print_row(p->on, &r, &times, row);
    row.title = own_title;
    row.ours = OWN_KERNEL;
    table_print_row(p->on, &r, &times, row);
    entrant_destroy(own);
    entrant_destroy(ours);
}

static void race_in(const track *on, ferry_type type)
{
    problem p = {on, type, .images = 64, .channels = 128, .side = 28, .batch = 8};
    if (on->is_tiny)
        p = (problem){on, type, .images = 2, .channels = 3, .side = 4, .batch = 1};
    add_operand(&p, MAPS, p.images, p.channels * p.side * p.side);
    add_operand(&p, IMAGES, p.images, p.channels * p.side * p.side);
    add_operand(&p, FILTERS, p.channels, p.channels * WINDOW * WINDOW);
    peer raw = peer_create(&p);
    current = &p;
    for (p.made = 0; p.made < ROLES; p.made++)
        race_pass(&p, &raw);
    current = NULL;

    MUST(dnn.destroy(raw.handle));
    for (role i = 0; i < ROLES; i++)
        free(p.cells[i]);
}

void race_convolution(const track *on)
{
#define ENTRY(name, symbol, ...) {#symbol, offsetof(cudnn_calls, name)},
    static const library_call calls[] = {CUDNN_CALLS(ENTRY)};
    if (!library_load("libcudnn.so.9", calls, sizeof calls / sizeof *calls, &dnn))
        require(ferry_error_set(FERRY_ERR_UNSUPPORTED, "libcudnn.so.9 did not load"));
    race_in(on, FERRY_F64);
    race_in(on, FERRY_F32);
}
