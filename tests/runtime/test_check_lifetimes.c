/* FERRY_CHECK and things that outlive their time: pointers, arena handles and leaked objects. */
#include "runtime/checked.h"

#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { COUNT = 100, OWN_HANDLER_RAN = 42 };

/* Pointers */

static volatile int32_t *released_pointer(ferry_array *array, ferry_mode mode)
{
    ferry_ptr view;
    assert_ok(ferry_acquire_host(ferry_whole(array, mode), &view));
    volatile int32_t *stale = view.data;
    ferry_release(&view);
    return stale;
}

static void a_view_used_after_release_is_caught(const rig *on)
{
    const char *words = "a pointer into the array \"x\" was used after ferry_release()";
    ferry_array *x = make_named(on, "x", COUNT);
    released_pointer(x, FERRY_READWRITE)[3] = 1;
    assert_finds(ferry_queue_wait(on->device), words);
    assert_array_holds(x, (int32_t[COUNT]){0});

    /* A later view of the same bytes does not make it good again. */
    volatile int32_t *stale = released_pointer(x, FERRY_READ);
    ferry_ptr view, other;
    assert_ok(ferry_acquire_host(ferry_whole(x, FERRY_READ), &view));
    assert_int_equal(stale[COUNT - 1], 0);
    assert_finds(ferry_acquire_host(ferry_whole(x, FERRY_READ), &other), words);
    ferry_release(&view);
}

static ferry_status keep_pointer(const ferry_piece *piece, void *user)
{
    *(void **)user = piece->views->data;
    return FERRY_OK;
}

static void a_piece_used_after_its_task_is_caught(const rig *on)
{
    void *kept;
    ferry_event *done;
    ferry_array *x = make_named(on, "x", COUNT);
    assert_ok(ferry_submit(on->host, keep_pointer, &kept, 1,
                           FERRY_ARGS(ferry_whole(x, FERRY_READWRITE)), &done));
    assert_ok(ferry_event_wait(done));
    ferry_array_destroy(x);
    *(volatile int32_t *)kept = 1;
    assert_finds(ferry_event_wait(done),
                 "the array \"x\" (argument 0) was used after the C task at");
}

static void a_finding_stays_with_its_context(const rig *on)
{
    rig other = rig_open("cpu", 0);
    *released_pointer(make_named(&other, "x", COUNT), FERRY_READ) = 1;
    assert_ok(ferry_queue_wait(on->host));
    assert_finds(ferry_queue_wait(other.host), "the array \"x\"");
    ferry_context_destroy(other.context);
}

/* Arenas */

static ferry_arena *make_arena(const rig *on)
{
    ferry_arena *arena;
    assert_ok(ferry_arena_create(on->context, 0, FERRY_ARENA_GROWING, &arena));
    return arena;
}

static ferry_handle push(ferry_arena *arena, size_t size, void **out_address)
{
    ferry_handle handle;
    assert_ok(ferry_arena_allocate(arena, size, 0, &handle, out_address));
    return handle;
}

static void a_stale_handle_is_caught(const rig *on)
{
    const char *words = "ferry_arena_resolve() was given the stale arena handle 64";
    ferry_arena *arena = make_arena(on);
    void *address;
    push(arena, 64, NULL);
    ferry_handle second = push(arena, 64, NULL);
    assert_ok(ferry_arena_free_to(arena, 0));
    assert_finds(ferry_arena_resolve(arena, second, 64, FERRY_READ, &address), words);

    push(arena, 96, NULL);
    push(arena, 96, NULL);
    assert_finds(ferry_arena_resolve(arena, second, 64, FERRY_READ, &address), words);
    /* These are honest: a part of the first block, and all the blocks. */
    assert_ok(ferry_arena_resolve(arena, 64, 32, FERRY_READ, &address));
    assert_ok(ferry_arena_resolve(arena, 0, ferry_arena_size(arena), FERRY_READ, &address));
    ferry_arena_destroy(arena);
}

static void a_stale_arena_address_is_caught(const rig *on)
{
    ferry_arena *arena = make_arena(on);
    void *first, *second;
    ferry_arg all;
    ferry_handle handle;
    push(arena, 64, &first);
    assert_ok(ferry_arena_free_to(arena, push(arena, 64, &second)));
    *(char *)second = 1;
    assert_finds(ferry_arena_allocate(arena, 8, 0, &handle, NULL), "found byte 64 of the arena");
    ((char *)second)[63] = 1;
    assert_finds(ferry_arena_commit(arena, FERRY_READ, &all), "found byte 127 of the arena");

    assert_ok(ferry_arena_commit(arena, FERRY_READ, &all));
    assert_int_equal(*(volatile char *)first, 0);
    assert_finds(ferry_queue_wait(on->host), "an arena was used after ferry_arena_commit()");
    ferry_arena_destroy(arena);
}

static void a_stray_write_in_an_arena_is_caught(const rig *on)
{
    const char *past = "byte 64 of the arena written, which the host has neither allocated nor";
    ferry_arena *arena = make_arena(on);
    void *address;
    ferry_arg all;
    ferry_handle handle;
    push(arena, 64, &address);
    memset(address, 1, 65);
    assert_finds(ferry_arena_allocate(arena, 64, 0, &handle, &address), past);
    handle = push(arena, 64, &address);
    assert_ok(ferry_arena_commit(arena, FERRY_READ, &all));

    assert_ok(ferry_arena_resolve(arena, 0, 64, FERRY_READWRITE, &address));
    memset(address, 2, 65);
    assert_finds(ferry_arena_commit(arena, FERRY_READ, &all), past);
    assert_ok(ferry_arena_commit(arena, FERRY_READ, &all));

    assert_ok(ferry_arena_resolve(arena, handle, 64, FERRY_READ, &address));
    ((char *)address)[6] = 3;
    assert_finds(ferry_arena_commit(arena, FERRY_READ, &all),
                 "byte 70 of the arena written, which the host has as FERRY_READ");
    assert_ok(ferry_arena_commit(arena, FERRY_READ, &all));

    /* This is honest: a part of what is being read is resolved again, to be written. */
    assert_ok(ferry_arena_resolve(arena, handle, 64, FERRY_READ, &address));
    assert_ok(ferry_arena_resolve(arena, 0, 128, FERRY_READ, &address));
    assert_ok(ferry_arena_resolve(arena, 32, 64, FERRY_READWRITE, &address));
    memset(address, 4, 64);
    assert_ok(ferry_arena_free_to(arena, handle));
    assert_ok(ferry_arena_commit(arena, FERRY_READ, &all));
    ferry_arena_destroy(arena);
}

static void a_kernel_writing_through_a_stale_handle_is_caught(const rig *on)
{
    ferry_kernel *kernel = make_kernel(on,
                                       "__kernel void set(__global uchar *base, ferry_handle node)"
                                       "{ *FERRY_ARENA_AT(int, base, node) = 7; }",
                                       "set");
    ferry_arena *arena = make_arena(on);
    void *address;
    ferry_arg all;
    push(arena, 64, &address);
    ferry_handle node = push(arena, 64, &address);
    assert_ok(ferry_arena_free_to(arena, node));
    assert_ok(ferry_arena_commit(arena, FERRY_READWRITE, &all));
    assert_ok(ferry_launch(on->device, kernel, (ferry_grid){.global = {1}},
                           FERRY_ARGS(all, ferry_u64(node)), NULL));
    assert_finds(ferry_queue_wait(on->device),
                 "the kernel set wrote element 64 of the array \"arena\" (argument 0, base)");
    ferry_arena_destroy(arena);
}

/* Whole programs. Each runs in a process of its own, and keeps its objects within reach so that no
 * sanitizer calls them leaks. */

static rig kept;
static ferry_arena *volatile kept_arena;

static void leave_everything(void)
{
    kept = rig_open("tested", CHECKED_BUDGET);
    ferry_ptr view;
    ferry_queue *queue;
    ferry_event *event;
    ferry_array *viewed = make_named(&kept, "viewed", COUNT);
    assert_ok(ferry_acquire_host(ferry_whole(viewed, FERRY_READ), &view));
    ferry_array_destroy(viewed);
    ferry_array_destroy(make_named(&kept, "destroyed", COUNT));
    make_named(&kept, "weights", COUNT);
    make_allocation(&kept, FERRY_SPACE_DEVICE, FERRY_I32, COUNT, NULL);
    make_kernel(&kept, "__kernel void idle(int x) {}", "idle");
    assert_ok(ferry_queue_create(kept.host, FERRY_IN_ORDER, &queue));
    assert_ok(ferry_queue_mark(queue, &event));
}

static void destroy_context(void)
{
    ferry_context_destroy(kept.context);
}

static void leave_everything_to_an_exit_handler(void)
{
    atexit(destroy_context);
    kept = rig_open("cpu", 0);
    ferry_ptr view;
    assert_ok(ferry_acquire_host(ferry_whole(make_named(&kept, "x", COUNT), FERRY_READ), &view));
}

static void leave_an_arena(void)
{
    kept = rig_open("cpu", 0);
    kept_arena = make_arena(&kept);
    destroy_context();
}

static void fault_elsewhere(void)
{
    kept = rig_open("cpu", 0);
    *released_pointer(make_named(&kept, "x", COUNT), FERRY_READ) = 1;
    *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
}

static void own_handler(int signal)
{
    _exit(signal == SIGSEGV ? OWN_HANDLER_RAN : EXIT_FAILURE);
}

static void fault_with_own_handler(void)
{
    signal(SIGSEGV, own_handler);
    fault_elsewhere();
}

static void fault_with_no_handler(void)
{
    signal(SIGSEGV, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    fault_elsewhere();
}

static size_t addresses_in_use(void)
{
    char pages[64];
    FILE *file = fopen("/proc/self/statm", "r");
    assert_true(file && fgets(pages, sizeof pages, file));
    fclose(file);
    return strtoull(pages, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

/* The views add up to twice what the limit leaves. */
static void release_under_an_address_limit(void)
{
    enum { SIZE = FERRY_MIB, VIEWS = 128 };
    kept = rig_open("cpu", 0);
    ferry_array *x = make_named(&kept, "x", SIZE / sizeof(int32_t));
    size_t most = addresses_in_use() + VIEWS / 2 * (size_t)SIZE;
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){most, most}), 0);
    for (size_t i = 0; i < VIEWS; i++)
        released_pointer(x, FERRY_READ);
    *released_pointer(x, FERRY_READ) = 1;
    destroy_context();
}

static void leave_a_context_to_a_child(void)
{
    kept = rig_open("cpu", 0);
    pid_t child = fork();
    if (!child)
        exit(EXIT_SUCCESS);
    assert_int_equal(waitpid(child, NULL, 0), child);
    destroy_context();
}

static void (*const programs[])(void) = {release_under_an_address_limit,
                                         leave_a_context_to_a_child,
                                         leave_everything,
                                         leave_everything_to_an_exit_handler,
                                         leave_an_arena,
                                         fault_with_own_handler,
                                         fault_with_no_handler};

/* Returns its status, as waitpid() gives it. */
static int run_alone(void (*program)(void))
{
    char number[] = "0";
    while (programs[*number - '0'] != program)
        ++*number;
    pid_t child;
    int status;
    char *arguments[] = {"/proc/self/exe", number, NULL};
    assert_int_equal(posix_spawn(&child, *arguments, NULL, NULL, arguments, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void what_is_alive_at_exit_is_named(const rig *on)
{
    assert_int_equal(run_alone(leave_everything), 0);
    const char *said = hear();
    assert_contains(said, "leaked: a context on ");
    assert_contains(said, ferry_queue_device(on->device)->spec);
    assert_contains(said, "leaked: the array \"weights\"\n");
    assert_contains(said, "leaked: a device allocation of 400 bytes\n");
    assert_contains(said, "leaked: a view of the array \"viewed\"\n");
    assert_contains(said, "leaked: the kernel idle\n");
    assert_contains(said, "leaked: a queue on cpu");
    assert_contains(said, "leaked: 1 event\n");
    assert_null(strstr(said, "leaked: the array \"viewed\""));
    assert_null(strstr(said, "destroyed"));
}

static void destroying_a_context_leaks_only_arenas(const rig *on)
{
    (void)on;
    assert_int_equal(run_alone(leave_everything_to_an_exit_handler), 0);
    assert_string_equal(hear(), "");
    assert_int_equal(run_alone(leave_an_arena), 0);
    assert_contains(hear(), "leaked: 1 arena, which ferry_context_destroy() does not free");
}

static void a_child_does_not_leak_its_parents_context(const rig *on)
{
    (void)on;
    if (IS_SANITIZED) /* whose own locks may be held at a fork, and are taken at exit */
        skip();
    assert_int_equal(run_alone(leave_a_context_to_a_child), 0);
    assert_null(strstr(hear(), "FERRY_CHECK"));
}

static void released_addresses_leave_room_under_a_limit(const rig *on)
{
    (void)on;
    if (IS_SANITIZED) /* which takes more addresses than any limit would allow */
        skip();
    assert_int_equal(run_alone(release_under_an_address_limit), 0);
    assert_string_equal(
        hear(), "FERRY_CHECK: a pointer into the array \"x\" was used after ferry_release()\n");
}

static void other_faults_are_the_programs_own(const rig *on)
{
    (void)on;
    int status = run_alone(fault_with_own_handler);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == OWN_HANDLER_RAN);
    assert_contains(hear(), "the array \"x\" was used after");
    status = run_alone(fault_with_no_handler);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
    assert_contains(hear(), "the array \"x\" was used after");
}

/* PoCL installs a handler for faults when it is loaded, which must not be in the middle of a test.
 */
static void load_drivers(void)
{
    ferry_context *context;
    if (ferry_context_create(&(ferry_options){.devices = tested_backend()}, &context) == FERRY_OK)
        ferry_context_destroy(context);
}

int main(int argc, char **argv)
{
    if (argc == 2) {
        programs[*argv[1] - '0']();
        return 0;
    }
    load_drivers();
    const struct CMUnitTest tests[] = {
        CHECKED_EVERYWHERE(a_view_used_after_release_is_caught),
        CHECKED_EVERYWHERE(a_piece_used_after_its_task_is_caught),
        CHECKED("cpu", a_finding_stays_with_its_context),
        CHECKED("cpu", a_stale_handle_is_caught),
        CHECKED("cpu", a_stale_arena_address_is_caught),
        CHECKED("cpu", a_stray_write_in_an_arena_is_caught),
        CHECKED("tested", a_kernel_writing_through_a_stale_handle_is_caught),
        CHECKED("tested", what_is_alive_at_exit_is_named),
        CHECKED("cpu", destroying_a_context_leaks_only_arenas),
        CHECKED("cpu", a_child_does_not_leak_its_parents_context),
        CHECKED("cpu", released_addresses_leave_room_under_a_limit),
        CHECKED("cpu", other_faults_are_the_programs_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
