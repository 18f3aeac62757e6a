/* Forking and exiting with contexts alive. */
#include "runtime/gate.h"
#include "runtime/spaces.h"
#include "tasks/context.h"

#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BUDGET = 64 * 1024, COUNT = BUDGET / 2, LAUNCHES = 20, HANG_SECONDS = 120 };

static const char source[] = "__kernel void add(__global int *a) { a[get_global_id(0)]++; }";

/* For a child, where a failed assertion would go on to run the parent's other tests. */
static void expect(bool holds, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d, in the child: %s\n", line, ferry_error_message());
    _exit(EXIT_FAILURE);
}

#define EXPECT(condition) expect(condition, __LINE__)
#define EXPECT_FAILURE(call, status, words) \
    EXPECT((call) == (status) && strstr(ferry_error_message(), words))
#define EXPECT_REFUSAL(call) EXPECT_FAILURE(call, FERRY_ERR_UNSUPPORTED, "after fork()")

static void assert_succeeds(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

/* Forking */

typedef struct {
    rig on;
    gate closed;
    ferry_queue *queue;
    ferry_array *array, *wrapper;
    ferry_program *program;
    ferry_kernel *kernel;
    ferry_ptr allocation, lent;
    ferry_vector vector;
    int32_t wrapped;
} estate;

static void try_to_create(const estate *e)
{
    ferry_context *context = e->on.context;
    ferry_array *array;
    ferry_queue *queue;
    ferry_kernel *kernel;
    ferry_program *program;
    ferry_arena *arena;
    ferry_ptr pointer;
    EXPECT_REFUSAL(ferry_array_create(context, FERRY_U8, 1, &array));
    EXPECT_REFUSAL(ferry_array_wrap(context, ferry_ptr_wrap(&array, FERRY_U8, 1), &array));
    EXPECT_REFUSAL(ferry_queue_create(e->queue, FERRY_IN_ORDER, &queue));
    EXPECT_REFUSAL(ferry_kernel_create(context, source, "add", &kernel));
    EXPECT_REFUSAL(ferry_program_create(context, source, NULL, &program));
    EXPECT_REFUSAL(ferry_program_kernel(e->program, "add", &kernel));
    EXPECT_REFUSAL(ferry_arena_create(context, 8, FERRY_ARENA_GROWING, &arena));
    EXPECT_REFUSAL(ferry_allocate(e->queue, FERRY_SPACE_DEVICE, FERRY_U8, 1, &pointer));
}

static void try_to_use(estate *e)
{
    ferry_arg all = ferry_whole(e->array, FERRY_READWRITE);
    ferry_event *event;
    ferry_presence presence;
    ferry_ptr view;
    int32_t value = 0;
    bool is_over;
    double seconds;
    EXPECT_REFUSAL(
        ferry_launch(e->queue, e->kernel, (ferry_grid){.global = {1}}, FERRY_ARGS(all), NULL));
    EXPECT_REFUSAL(ferry_submit(e->on.host, burn_task, NULL, 1, NULL, 0, NULL));
    EXPECT_REFUSAL(ferry_fill_range(e->queue, all, &value, sizeof value, NULL));
    EXPECT_REFUSAL(
        ferry_copy(e->on.host, ferry_ptr_wrap(&value, FERRY_I32, 1), e->allocation, NULL));
    EXPECT_REFUSAL(ferry_prefetch_range(e->queue, all, NULL));
    EXPECT_REFUSAL(ferry_acquire_host(all, &view));
    EXPECT_REFUSAL(ferry_ptr_peek(e->allocation, 0, &value, sizeof value));
    EXPECT_REFUSAL(ferry_ptr_peek(e->lent, 0, &value, sizeof value));
    EXPECT_REFUSAL(ferry_vector_push(&e->vector, &value, sizeof value));
    EXPECT_REFUSAL(ferry_array_resize(e->array, 2));
    EXPECT_REFUSAL(ferry_array_presence(e->array, 0, 1, e->queue, &presence));
    EXPECT_REFUSAL(ferry_array_unwrap(e->wrapper));
    EXPECT_REFUSAL(ferry_queue_mark(e->queue, &event));
    EXPECT_REFUSAL(ferry_queue_follow(e->queue, e->closed.passed));
    EXPECT_REFUSAL(ferry_queue_wait(e->queue));
    EXPECT_REFUSAL(ferry_event_wait(e->closed.passed));
    EXPECT_REFUSAL(ferry_event_poll(e->closed.passed, &is_over));
    EXPECT(ferry_event_elapsed(e->closed.passed, e->closed.passed, &seconds) != FERRY_OK);
    EXPECT(ferry_context_stats(e->on.context).peak_device_bytes == 0);
}

static void destroy_estate(estate *e)
{
    gate_open(&e->closed);
    ferry_release(&e->lent);
    ferry_event_destroy(e->closed.passed);
    ferry_vector_deinit(&e->vector);
    (void)ferry_free(NULL, &e->allocation);
    ferry_kernel_destroy(e->kernel);
    ferry_program_destroy(e->program);
    ferry_array_destroy(e->array);
    ferry_array_destroy(e->wrapper);
    ferry_queue_destroy(e->queue);
    ferry_context_destroy(e->on.context);
}

static void start_afresh(void)
{
    ferry_context *context;
    ferry_options options = {.devices = tested_backend()};
    size_t count;
    EXPECT_FAILURE(ferry_context_create(&options, &context), FERRY_ERR_NO_DEVICE, "after fork()");
    EXPECT(ferry_device_list(NULL, 0, &count) == FERRY_OK && count == 1);
    if (IS_THREAD_SANITIZED) /* which allows no thread in the child of a program with several */
        return;
    unsetenv("FERRY_DEVICES");
    EXPECT(ferry_context_create(NULL, &context) == FERRY_OK);
    ferry_queue *queue = ferry_context_queue(context, 0);
    EXPECT(ferry_queue_device(queue)->kind == FERRY_DEVICE_HOST);
    EXPECT(ferry_submit(queue, burn_task, NULL, 1, NULL, 0, NULL) == FERRY_OK);
    EXPECT_FAILURE(ferry_queue_wait(queue), FERRY_ERR_IO, "on fire");
    ferry_context_destroy(context);
}

static void a_forked_child_is_refused_and_leaves_its_parent_whole(void **state)
{
    (void)state;
    estate e = {.on = rig_open("tested", BUDGET)};
    e.closed = gate_close(&e.on);
    e.array = make_array(&e.on, FERRY_I32, 1, NULL);
    e.allocation = make_allocation(&e.on, FERRY_SPACE_DEVICE, FERRY_I32, 1, NULL);
    assert_ok(ferry_queue_create(e.on.device, FERRY_IN_ORDER, &e.queue));
    assert_ok(ferry_array_wrap(e.on.context, ferry_ptr_wrap(&e.wrapped, FERRY_I32, 1), &e.wrapper));
    assert_ok(ferry_vector_init(e.queue, FERRY_SPACE_DEVICE, FERRY_I32, 1, &e.vector));
    assert_ok(ferry_program_create(e.on.context, source, NULL, &e.program));
    assert_ok(ferry_program_kernel(e.program, "add", &e.kernel));
    assert_ok(ferry_acquire_device(e.queue, ferry_whole(e.array, FERRY_READ), &e.lent));
    assert_ok(ferry_launch(
        e.queue, e.kernel, (ferry_grid){.global = {1}},
        FERRY_ARGS(ferry_whole(e.wrapper, FERRY_READWRITE), ferry_after(e.closed.passed)), NULL));

    /* As if some other thread were inside a call just then. */
    pthread_mutex_lock(&e.on.context->lock);
    pid_t child = fork();
    if (child == 0) {
        alarm(HANG_SECONDS);
        try_to_create(&e);
        try_to_use(&e);
        destroy_estate(&e);
        start_afresh();
        _exit(EXIT_SUCCESS);
    }
    pthread_mutex_unlock(&e.on.context->lock);
    assert_succeeds(child);
    destroy_estate(&e);
    assert_int_equal(e.wrapped, 1);
}

/* Exiting. Each ending is the whole of a process of its own. */

static struct {
    ferry_context *context;
    ferry_queue *queue;
    ferry_kernel *kernel;
    ferry_array *array;
    int32_t numbers[COUNT];
} left;

static ferry_status launch(void)
{
    return ferry_launch(left.queue, left.kernel, (ferry_grid){.global = {COUNT}},
                        FERRY_ARGS(ferry_rows(left.array, FERRY_READWRITE, 1, 0)), NULL);
}

static void open_context(void)
{
    ferry_options options = {.devices = tested_backend(), .device_memory = BUDGET};
    EXPECT(ferry_context_create(&options, &left.context) == FERRY_OK);
    left.queue = ferry_context_queue(left.context, 0);
}

/* The array is twice the budget, so Ferry's threads are left with pieces to start. */
static void start_work(void)
{
    EXPECT(ferry_kernel_create(left.context, source, "add", &left.kernel) == FERRY_OK);
    EXPECT(ferry_array_wrap(left.context, ferry_ptr_wrap(left.numbers, FERRY_I32, COUNT),
                            &left.array) == FERRY_OK);
    for (int i = 0; i < LAUNCHES; i++)
        EXPECT(launch() == FERRY_OK);
}

static void destroy_and_check(void)
{
    ferry_context_destroy(left.context);
    for (size_t i = 0; i < COUNT; i++)
        EXPECT(left.numbers[i] == LAUNCHES);
}

static void try_a_launch_then_destroy(void)
{
    EXPECT_FAILURE(launch(), FERRY_ERR_DEVICE, "the process is exiting");
    if (!is_testing("cuda")) {
        destroy_and_check();
        return;
    }
    ferry_ptr view;
    EXPECT_FAILURE(ferry_acquire_host(ferry_whole(left.array, FERRY_READ), &view), FERRY_ERR_DEVICE,
                   "CUDA has shut down");
    ferry_context_destroy(left.context);
}

static ferry_status exit_task(const ferry_piece *piece, void *user)
{
    (void)piece;
    (void)user;
    exit(EXIT_SUCCESS);
}

static void while_the_driver_compiles(void)
{
    setenv("POCL_KERNEL_CACHE", "0", 1);
    setenv("FERRY_CACHE_DIR", "", 1);
    open_context();
    start_work();
}

static void from_a_task(void)
{
    open_context();
    start_work();
    EXPECT(ferry_queue_wait(left.queue) == FERRY_OK && launch() == FERRY_OK);
    EXPECT(ferry_submit(left.queue, exit_task, NULL, 1, NULL, 0, NULL) == FERRY_OK);
    for (;;)
        pause();
}

static void with_a_handler_before_the_drivers(void)
{
    open_context();
    EXPECT(atexit(destroy_and_check) == 0);
    start_work();
}

static void with_a_handler_after_the_drivers(void)
{
    EXPECT(atexit(try_a_launch_then_destroy) == 0);
    open_context();
    start_work();
}

static void (*const endings[])(void) = {while_the_driver_compiles, from_a_task,
                                        with_a_handler_before_the_drivers,
                                        with_a_handler_after_the_drivers};

static void a_program_may_exit_with_objects_alive(void **state)
{
    (void)state;
    ferry_context_destroy(rig_open("tested", BUDGET).context);
    for (size_t i = 0; i < FERRY_COUNT_OF(endings); i++) {
        char *arguments[] = {"/proc/self/exe", (char[]){(char)('0' + i), '\0'}, NULL};
        pid_t child;
        assert_int_equal(posix_spawn(&child, arguments[0], NULL, NULL, arguments, environ), 0);
        assert_succeeds(child);
    }
}

int main(int argc, char **argv)
{
    if (argc == 2) {
        alarm(HANG_SECONDS);
        endings[strtoul(argv[1], NULL, 10) % FERRY_COUNT_OF(endings)]();
        return EXIT_SUCCESS;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_forked_child_is_refused_and_leaves_its_parent_whole),
        cmocka_unit_test(a_program_may_exit_with_objects_alive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
