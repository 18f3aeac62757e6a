/* The timeline, the log and the summary, as a strict reader of JSON and a user see them. */
#include "backend/catalog.h"
#include "base/thread.h"
#include "report/scratch.h"

#include <fcntl.h>
#include <json.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define BUDGET (64 * FERRY_KIB)
#define ERRORS_PATH "errors.txt"

/* Reading */

static json_object *member(json_object *object, const char *key)
{
    json_object *value = json_object_object_get(object, key);
    return value ? value : json_object_object_get(json_object_object_get(object, "args"), key);
}

static double number(json_object *event, const char *key)
{
    assert_non_null(member(event, key));
    return json_object_get_double(member(event, key));
}

static bool says(json_object *event, const char *key, const char *value)
{
    const char *found = json_object_get_string(member(event, key));
    return found && strcmp(found, value) == 0;
}

static json_object *load_events(const char *path)
{
    char *text = read_file(path);
    json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    json_object *trace = json_tokener_parse_ex(tokener, text, (int)strlen(text));
    assert_non_null(trace);
    assert_int_equal(number(member(trace, "otherData"), "ferryTrace"), 1);
    json_object *events = json_object_get(member(trace, "traceEvents"));
    json_object_put(trace);
    json_tokener_free(tokener);
    free(text);
    return events;
}

static json_object *next_event(json_object *events, size_t *index, const char *key,
                               const char *value)
{
    for (json_object *event; (event = json_object_array_get_idx(events, (*index)++));)
        if (says(event, key, value))
            return event;
    return NULL;
}

#define EACH_EVENT(event, events, key, value)        \
    for (size_t index = 0; !index; index = SIZE_MAX) \
        for (json_object * (event); ((event) = next_event(events, &index, key, value));)

static size_t count_events(json_object *events, const char *key, const char *value)
{
    size_t count = 0;
    for (size_t index = 0; next_event(events, &index, key, value);)
        count++;
    return count;
}

static size_t count_bytes(json_object *events, const char *name)
{
    size_t bytes = 0;
    EACH_EVENT (event, events, "name", name)
        bytes += (size_t)(number(event, "end") - number(event, "begin"));
    return bytes;
}

static size_t count_words(const char *text, const char *words)
{
    size_t count = 0;
    for (; (text = strstr(text, words)); text++)
        count++;
    return count;
}

/* The timeline */

static ferry_stats scan(const rig *on, size_t size, int passes)
{
    ferry_kernel *kernel = NULL;
    ferry_array *array = make_written(on, "samples", size);
    ferry_trace_label(on->context, "scan", "dir/scan.c", 12);
    for (int pass = 0; pass < passes; pass++)
        launch_increment(on, &kernel, array);
    ferry_trace_label(on->context, NULL, NULL, 0);
    touch_on_host(ferry_whole(array, FERRY_READ));
    return ferry_context_stats(on->context);
}

static void the_events_add_up_to_the_statistics(void **state)
{
    (void)state;
    rig on = rig_open_traced("tested", BUDGET);
    assert_true(ferry_is_tracing(on.context));
    ferry_stats stats = scan(&on, 2 * BUDGET, 3);
    ferry_context_destroy(on.context);

    json_object *events = load_events(TRACE_PATH);
    assert_true(stats.evictions > 0);
    assert_int_equal(count_bytes(events, "upload"), stats.bytes_to_device);
    assert_int_equal(count_bytes(events, "download"), stats.bytes_to_host);
    assert_int_equal(count_events(events, "name", "evict"), stats.evictions);
    assert_int_equal(count_events(events, "cat", "kernel"), stats.launches);
    assert_int_equal(count_events(events, "cat", "label"), 1);
    EACH_EVENT (event, events, "name", "upload")
        assert_true(says(member(event, "args"), "name", "samples") &&
                    says(event, "reason", "task") && says(event, "label", "scan") &&
                    says(event, "file", "dir/scan.c") && number(event, "line") == 12);
    EACH_EVENT (event, events, "name", "download")
        assert_true(says(event, "reason", says(event, "label", "scan") ? "eviction" : "view"));
    double resident = 0;
    EACH_EVENT (event, events, "cat", "counter") {
        resident = number(event, "bytes");
        assert_true(resident <= BUDGET);
    }
    assert_true(resident == count_bytes(events, "place") - count_bytes(events, "evict") -
                                count_bytes(events, "drop"));
    json_object_put(events);
}

static double end_of(json_object *event)
{
    return number(event, "ts") + number(event, "dur");
}

static json_object *only_event(json_object *events, const char *key, const char *value)
{
    assert_int_equal(count_events(events, key, value), 1);
    return next_event(events, &(size_t){0}, key, value);
}

/* They lie on the host's time axis, each on its own lane, in the order that the data demands. */
static void commands_have_the_devices_times(void **state)
{
    (void)state;
    double began = ferry_clock();
    rig on = rig_open_traced("tested", BUDGET);
    scan(&on, BUDGET / 2, 1);
    ferry_context_destroy(on.context);
    double microseconds = 1e6 * (ferry_clock() - began), rounding = 2;

    json_object *events = load_events(TRACE_PATH);
    json_object *commands[FERRY_LANES] = {only_event(events, "name", "upload"),
                                          only_event(events, "cat", "kernel"),
                                          only_event(events, "name", "download")};
    for (size_t i = 0; i < FERRY_LANES; i++) {
        assert_null(member(commands[i], "untimed"));
        assert_true(number(commands[i], "dur") < microseconds);
        assert_true(fabs(number(commands[i], "ts") - number(commands[i], "issued")) < microseconds);
        for (size_t before = 0; before < i; before++) {
            assert_true(number(commands[before], "tid") != number(commands[i], "tid"));
            assert_true(number(commands[before], "ts") <= number(commands[i], "ts") + rounding);
        }
    }
    assert_true(end_of(commands[2]) > number(commands[0], "ts"));
    json_object_put(events);
}

static void spills_and_host_tasks_are_recorded(void **state)
{
    (void)state;
    unlink(TRACE_PATH);
    rig on = rig_open_with(
        ferry_backends,
        (ferry_options){.devices = "cpu", .host_memory = BUDGET, .trace = TRACE_PATH});
    ferry_array *array = make_array(&on, FERRY_U8, 4 * BUDGET, NULL);
    for (int pass = 0; pass < 2; pass++)
        assert_ok(ferry_submit(on.host, fill_task, NULL, 4 * BUDGET,
                               FERRY_ARGS(ferry_rows(array, FERRY_READWRITE, 1, 0), ferry_i32(1)),
                               NULL));
    assert_ok(ferry_queue_wait(on.host));
    ferry_stats stats = ferry_context_stats(on.context);
    ferry_context_destroy(on.context);

    json_object *events = load_events(TRACE_PATH);
    assert_true(stats.bytes_unspilled > 0);
    assert_int_equal(count_bytes(events, "spill"), stats.bytes_spilled);
    assert_int_equal(count_bytes(events, "unspill"), stats.bytes_unspilled);
    double items = 0;
    EACH_EVENT (event, events, "cat", "call")
        items += number(event, "count");
    assert_int_equal(items, 8 * BUDGET);
    json_object_put(events);
}

static void any_name_leaves_it_json(void **state)
{
    (void)state;
    static const char *const names[][2] = {
        {"\"},\\\n\t\x01", "\"},\\\n\t\x01"},
        {"größe \xf0\x9f\x9a\xa2", "größe \xf0\x9f\x9a\xa2"},
        {"a\xff\xc0\xaf\xed\xa0\x80z", "a\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFDz"},
        {"is cut in the midst of these: äöü", "is cut in the midst of these: \uFFFD"},
    };
    rig on = rig_open_traced("cpu", 0);
    for (size_t i = 0; i < FERRY_COUNT_OF(names); i++) {
        ferry_trace_label(on.context, names[i][0], names[i][0], 1);
        make_written(&on, names[i][0], 1);
    }
    ferry_context_destroy(on.context);
    json_object *events = load_events(TRACE_PATH);
    size_t seen = 0;
    EACH_EVENT (event, events, "name", "new")
        assert_true(says(member(event, "args"), "name", names[seen++][1]));
    assert_int_equal(seen, FERRY_COUNT_OF(names));
    json_object_put(events);
}

enum { VIEWS = 300 }; /* enough to fill a batch */

static void *use_a_context(void *unused)
{
    rig on = rig_open_with(ferry_backends, (ferry_options){.devices = "cpu", .trace = TRACE_PATH});
    ferry_array *array = make_array(&on, FERRY_U8, 1, NULL);
    for (int i = 0; i < VIEWS; i++)
        touch_on_host(ferry_whole(array, FERRY_READ));
    ferry_context_destroy(on.context);
    return unused;
}

static void contexts_share_a_file_and_replace_an_old_one(void **state)
{
    (void)state;
    int old = open(TRACE_PATH, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    assert_int_equal(ftruncate(old, FERRY_MIB), 0);
    close(old);
    use_a_context(NULL);
    run_on_threads(use_a_context, (char[3]){0}, 1, 3);
    json_object *events = load_events(TRACE_PATH);
    assert_int_equal(count_events(events, "name", "process_name"), 4);
    assert_int_equal(count_events(events, "cat", "task"), 4 * VIEWS);
    json_object_put(events);
}

/* Whole programs, which are told only by their environment */

static void play(const char *ending)
{
    if (strcmp(ending, "limited") == 0)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){100 * FERRY_KIB, 100 * FERRY_KIB});
    if (strcmp(ending, "muted") == 0)
        close(STDERR_FILENO);
    bool uses_device = strcmp(ending, "exit") == 0;
    rig on = rig_open(uses_device ? "tested" : "cpu", BUDGET);
    ferry_array *array = make_written(&on, "two\nlines", 2 * BUDGET);
    for (int i = 0; !uses_device && i < 3 * VIEWS; i++)
        touch_on_host(ferry_whole(array, FERRY_READ));
    if (uses_device)
        launch_increment(&on, &(ferry_kernel *){NULL}, array);
    else if (strcmp(ending, "abrupt") == 0)
        _exit(EXIT_SUCCESS);
    else
        ferry_context_destroy(on.context);
}

/* Returns what it wrote to stderr. */
static char *run_program(const char *ending, const char *trace, const char *setting)
{
    unlink(TRACE_PATH);
    setenv("FERRY_TRACE", trace, 1);
    setenv(setting, "1", 1);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, ERRORS_PATH,
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    char *arguments[] = {"/proc/self/exe", (char *)ending, NULL};
    pid_t child;
    int status, error = posix_spawn(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    unsetenv("FERRY_TRACE");
    unsetenv(setting);
    assert_int_equal(error, 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    return read_file(ERRORS_PATH);
}

static void a_program_that_just_exits_leaves_it_all(void **state)
{
    (void)state;
    ferry_context_destroy(rig_open("tested", BUDGET).context); /* skips without a device */
    char *errors = run_program("exit", TRACE_PATH, "FERRY_STATS");
    json_object *events = load_events(TRACE_PATH);
    assert_int_equal(count_bytes(events, "upload"), 2 * BUDGET);
    assert_int_equal(count_events(events, "untimed", "1"), 0);
    assert_int_equal(count_words(errors, "Uploaded              128.0 KiB (131072 bytes)\n"), 1);
    free(errors);

    char *log = run_program("exit", "", "FERRY_LOG");
    assert_int_equal(access(TRACE_PATH, F_OK), -1);
    assert_int_equal(count_words(log, "\n"), count_words(log, "ferry: "));
    assert_int_equal(count_words(log, "ferry: upload two?lines ["),
                     count_events(events, "name", "upload"));
    assert_int_equal(count_words(log, "ferry: run items ["), count_events(events, "cat", "kernel"));
    assert_true(count_words(log, "ferry: evict two?lines [") > 0);
    free(log);
    json_object_put(events);
}

static void one_that_is_cut_short_leaves_most(void **state)
{
    (void)state;
    static const char *const endings[] = {"abrupt", "limited"};
    for (size_t i = 0; i < FERRY_COUNT_OF(endings); i++) {
        char *errors = run_program(endings[i], TRACE_PATH, "UNUSED");
        assert_string_equal(errors, i ? "ferry: cannot write the trace " TRACE_PATH
                                        ": File too large; it ends here\n"
                                      : "");
        json_object *events = load_events(TRACE_PATH);
        assert_in_range(count_events(events, "cat", "task"), VIEWS / 2, 3 * VIEWS);
        json_object_put(events);
        free(errors);
    }
}

static void an_unwritable_trace_costs_one_message(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"absent/trace.json", "No such file or directory"},
                                           {".", "Is a directory"},
                                           {"/dev/null", "it must be a file"}};
    for (size_t i = 0; i < FERRY_COUNT_OF(cases); i++) {
        char *errors = run_program("tidy", cases[i][0], "UNUSED");
        assert_int_equal(count_words(errors, "\n"), 1);
        assert_non_null(strstr(errors, cases[i][1]));
        free(errors);
    }
}

static void it_does_not_take_the_place_of_a_closed_stream(void **state)
{
    (void)state;
    free(run_program("muted", TRACE_PATH, "FERRY_LOG"));
    json_object *events = load_events(TRACE_PATH);
    assert_int_equal(count_events(events, "cat", "task"), 1 + 3 * VIEWS);
    json_object_put(events);
}

static void a_process_can_have_a_file_of_its_own(void **state)
{
    (void)state;
    rig on = rig_open_with(ferry_backends, (ferry_options){.devices = "cpu", .trace = "%p.json"});
    ferry_context_destroy(on.context);
    char path[32];
    snprintf(path, sizeof path, "%d.json", (int)getpid());
    json_object *events = load_events(path);
    assert_int_equal(count_events(events, "cat", "device"), 1);
    json_object_put(events);
}

int main(int argc, char **argv)
{
    if (argc == 2) {
        play(argv[1]);
        return EXIT_SUCCESS;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_events_add_up_to_the_statistics),
        cmocka_unit_test(commands_have_the_devices_times),
        cmocka_unit_test(spills_and_host_tasks_are_recorded),
        cmocka_unit_test(any_name_leaves_it_json),
        cmocka_unit_test(contexts_share_a_file_and_replace_an_old_one),
        cmocka_unit_test(a_program_that_just_exits_leaves_it_all),
        cmocka_unit_test(one_that_is_cut_short_leaves_most),
        cmocka_unit_test(an_unwritable_trace_costs_one_message),
        cmocka_unit_test(it_does_not_take_the_place_of_a_closed_stream),
        cmocka_unit_test(a_process_can_have_a_file_of_its_own),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
