/* What a C task on the host costs. Each only counts itself, so that there is an answer to check. In
 * a chain they all write one array; independent ones have no data, and count in a cell each. */
#include "starpu_trials.h"

#include <string.h>
#include <unistd.h>

enum { TASKS = 20000, FERRY = 0, STARPU };

typedef struct {
    bool is_chained;
    double counts[TASKS]; /* a chain has only the first */
    ferry_queue *queue;
    ferry_array *array;
    starpu_data_handle_t handle;
} tally;

static ferry_status count_in_view(const ferry_piece *piece, void *user)
{
    (void)user;
    ++*(double *)piece->views->data;
    return FERRY_OK;
}

static ferry_status count_in_cell(const ferry_piece *piece, void *cell)
{
    (void)piece;
    ++*(double *)cell;
    return FERRY_OK;
}

static void run_ferry(void *state)
{
    tally *t = state;
    if (t->is_chained)
        require(ferry_fill_range(t->queue, ferry_whole(t->array, FERRY_OVERWRITE), &(double){0},
                                 sizeof(double), NULL));
    for (size_t i = 0; i < TASKS; i++)
        require(t->is_chained
                    ? ferry_submit(t->queue, count_in_view, NULL, 1,
                                   FERRY_ARGS(ferry_whole(t->array, FERRY_READWRITE)), NULL)
                    : ferry_submit(t->queue, count_in_cell, &t->counts[i], 1, NULL, 0, NULL));
    require(ferry_queue_wait(t->queue));
    if (t->is_chained)
        read_array(t->array, t->counts);
}

static void count_in_buffer(void *buffers[], void *unused)
{
    (void)unused;
    ++*(double *)STARPU_VARIABLE_GET_PTR(buffers[0]); // NOLINT(performance-no-int-to-ptr)
}

static void count_in_argument(void *buffers[], void *cell)
{
    (void)buffers;
    ++*(double *)cell;
}

static void run_starpu(void *state)
{
    static struct starpu_codelet chained = {.cpu_funcs = {count_in_buffer},
                                            .nbuffers = 1,
                                            .modes = {STARPU_RW}},
                                 independent = {.cpu_funcs = {count_in_argument}};
    tally *t = state;
    starpu_peer_resume();
    for (size_t i = 0; i < TASKS; i++) {
        struct starpu_task *task = starpu_task_create();
        task->cl = t->is_chained ? &chained : &independent;
        task->cl_arg = &t->counts[i];
        task->handles[0] = t->handle;
        STARPU_MUST(starpu_task_submit(task));
    }
    STARPU_MUST(starpu_task_wait_for_all());
    starpu_peer_pause();
}

/* With only the host's memory, StarPU works on the cell itself. */
static void enter(void *state, starpu_peer_settings settings)
{
    (void)settings;
    tally *t = state;
    starpu_variable_data_register(&t->handle, STARPU_MAIN_RAM, (uintptr_t)t->counts,
                                  sizeof(double));
}

static void leave(void *state)
{
    starpu_data_unregister(((tally *)state)->handle);
}

static void clear(void *state)
{
    tally *t = state;
    memset(t->counts, 0, sizeof t->counts);
}

static void answer(void *state, double *out)
{
    const tally *t = state;
    memcpy(out, t->counts, sizeof t->counts);
}

static void race_tasks(ferry_context *context, const char *title, bool is_chained)
{
    static tally ours, theirs;
    ours.is_chained = theirs.is_chained = is_chained;
    ours.queue = ferry_context_host_queue(context);
    ours.array = array_of(context, &(double){0}, 1);

    int cores = (int)sysconf(_SC_NPROCESSORS_ONLN);
    const starpu_peer_settings workers[] = {{.cpu_workers = 1}, {.cpu_workers = 2}};
    starpu_entrant starpu = {{"StarPU", run_starpu, answer, &theirs}, enter, leave};
    starpu_trials_start(&starpu, workers, cores > 1 ? 2 : 1);
    race_run(&(race){.title = title,
                     .runners = {{"Ferry", run_ferry, answer, &ours}, starpu.runner},
                     .answer_length = TASKS,
                     .goal = {FERRY, STARPU, 0.25},
                     .prepare = clear});
    starpu_trials_stop(&starpu);
    ferry_array_destroy(ours.array);
}

void bench_tasks(ferry_context *context)
{
    race_tasks(context, "20,000 empty host tasks in a chain", true);
    race_tasks(context, "20,000 independent empty host tasks", false);
}
