/* What the graph costs, in counts, and that keeping it small adds no order and loses none. */
#include "runtime/gate.h"
#include "runtime/invariants.h"
#include "tasks/wait.h"

#include <sched.h>
#include <stdatomic.h>

static ferry_status do_nothing(const ferry_piece *piece, void *user)
{
    (void)piece;
    (void)user;
    return FERRY_OK;
}

static size_t count_edges(ferry_context *context)
{
    size_t edges = 0;
    pthread_mutex_lock(&context->lock);
    FERRY_LIST_EACH (task, &context->executors->tasks, ferry_task, executor_link)
        edges += task->blockers;
    FERRY_LIST_EACH (junction, &context->junctions, ferry_task, executor_link)
        edges += junction->blockers;
    pthread_mutex_unlock(&context->lock);
    return edges;
}

enum { TASKS = 2000, SCATTER = 769 /* which has no factor in common with that */ };

static bool readers_first(size_t i)
{
    return i < TASKS / 2;
}

static bool readers_last(size_t i)
{
    return i >= TASKS / 2;
}

static bool by_turns(size_t i)
{
    return i % 2;
}

static bool in_rounds(size_t i)
{
    return i / 100 % 2;
}

static void edges_stay_few_between_readers_of_all_and_writers_of_parts(void **state)
{
    (void)state;
    rig on = rig_open("cpu", 0);
    bool (*const reads[])(size_t) = {readers_first, readers_last, by_turns, in_rounds};
    for (size_t pattern = 0; pattern < 2 * FERRY_COUNT_OF(reads); pattern++) {
        size_t parts = pattern % 2 ? TASKS : 50;
        ferry_array *array = make_array(&on, FERRY_U8, parts, NULL);
        ferry_ptr held;
        assert_ok(ferry_acquire_host(ferry_whole(array, FERRY_READWRITE), &held));
        for (size_t i = 0; i < TASKS; i++) {
            ferry_arg access = reads[pattern / 2](i)
                                   ? ferry_whole(array, FERRY_READ)
                                   : ferry_range(array, FERRY_READWRITE, i * SCATTER % parts, 1);
            assert_ok(ferry_submit(on.host, do_nothing, NULL, 1, &access, 1, NULL));
        }
        assert_in_range(count_edges(on.context), TASKS, 10 * TASKS);
        assert_invariants(on.context);
        ferry_release(&held);
        assert_ok(ferry_queue_wait(on.host));
        assert_int_equal(count_edges(on.context), 0);
    }
    ferry_context_destroy(on.context);
}

/* Each random task waits for a gate, or for none. Plain loops say what else it must wait for. */

enum { STEPS = 300, CELLS = 96, GATES = 4 };

typedef struct {
    ferry_span span;
    bool writes;
    unsigned gates; /* a bit for each that it is behind, however indirectly */
    ferry_event *done;
    atomic_int turn; /* among all that have run, from 1 */
} step;

static atomic_int turns;

static ferry_status take_turn(const ferry_piece *piece, void *user)
{
    (void)piece;
    ((step *)user)->turn = ++turns;
    return FERRY_OK;
}

static bool conflict(const step *a, const step *b)
{
    return (a->writes || b->writes) && ferry_span_overlaps(a->span, b->span);
}

/* Long runs of small accesses and of wide ones, so that there is much to bundle. */
static void submit_steps(const rig *on, step *steps, const gate *gates, uint64_t *seed)
{
    ferry_array *array = make_array(on, FERRY_U8, CELLS, NULL);
    size_t width = 1, writes_in_8 = 8;
    for (step *s = steps; s < steps + STEPS; s++) {
        if (random_below(seed, 20) == 0) {
            width = (size_t[]){1, 1, 3, CELLS / 3, CELLS}[random_below(seed, 5)];
            writes_in_8 = (size_t[]){0, 1, width < 4 ? 8 : 0}[random_below(seed, 3)];
        }
        size_t first = random_below(seed, CELLS - width + 1);
        size_t behind = random_below(seed, s < steps + STEPS / 4 ? GATES + 1 : 8 * GATES);
        s->span = (ferry_span){first, first + width};
        s->writes = random_below(seed, 8) < writes_in_8;
        s->gates = behind < GATES ? 1U << behind : 0;
        for (const step *earlier = steps; earlier < s; earlier++)
            s->gates |= conflict(earlier, s) ? earlier->gates : 0;
        ferry_arg access =
            ferry_range(array, s->writes ? FERRY_READWRITE : FERRY_READ, first, width);
        assert_ok(ferry_submit(
            on->host, take_turn, s, 1,
            FERRY_ARGS(access, ferry_after(behind < GATES ? gates[behind].passed : NULL)),
            &s->done));
    }
    ferry_array_destroy(array);
}

static void a_task_waits_for_just_what_it_conflicts_with(void **state)
{
    (void)state;
    uint64_t seed = chosen_seed();
    for (int round = 0; round < 20; round++) {
        rig on = rig_open("cpu", 0);
        step *steps = must_alloc(STEPS, sizeof *steps);
        gate gates[GATES];
        for (size_t i = 0; i < GATES; i++)
            gates[i] = gate_close(&on);
        submit_steps(&on, steps, gates, &seed);

        for (size_t open = 0; open <= GATES; open++) {
            if (open)
                gate_open(&gates[open - 1]);
            assert_invariants(on.context);
            for (const step *s = steps; s < steps + STEPS; s++)
                assert_int_equal(ferry_event_wait(s->done),
                                 s->gates >> open ? FERRY_ERR_BUSY : FERRY_OK);
        }
        for (const step *s = steps; s < steps + STEPS; s++)
            for (const step *earlier = steps; earlier < s; earlier++)
                assert_true(!conflict(earlier, s) || earlier->turn < s->turn);
        ferry_context_destroy(on.context);
        free(steps);
    }
}

static void a_stream_of_tasks_runs_in_bounded_memory(void **state)
{
    (void)state;
    rig on = rig_open("cpu", 0);
    ferry_arg access = ferry_whole(make_array(&on, FERRY_U8, 1, NULL), FERRY_READWRITE);
    for (size_t i = 0; i < 5 * FERRY_MOST_TASKS; i++) {
        assert_ok(ferry_submit(on.host, do_nothing, NULL, 1, &access, 1, NULL));
        pthread_mutex_lock(&on.context->lock);
        size_t backlog = on.context->backlog, kept = on.context->recycling.bytes;
        pthread_mutex_unlock(&on.context->lock);
        assert_true(backlog <= FERRY_MOST_TASKS && kept <= 4 * FERRY_MIB);
    }
    ferry_context_destroy(on.context);
}

/* It would hang if one listened for ever. */
static void idle_workers_go_to_sleep(void **state)
{
    (void)state;
    rig on = rig_open("cpu", 0);
    for (size_t i = 0; i < 100; i++)
        assert_ok(ferry_submit(on.host, do_nothing, NULL, 1, NULL, 0, NULL));
    assert_ok(ferry_queue_wait(on.host));
    for (bool is_any_awake = true; is_any_awake; sched_yield()) {
        pthread_mutex_lock(&on.context->lock);
        is_any_awake = on.context->workers.sleeping < on.context->workers.count;
        pthread_mutex_unlock(&on.context->lock);
    }
    ferry_context_destroy(on.context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_stay_few_between_readers_of_all_and_writers_of_parts),
        cmocka_unit_test(a_task_waits_for_just_what_it_conflicts_with),
        cmocka_unit_test(a_stream_of_tasks_runs_in_bounded_memory),
        cmocka_unit_test(idle_workers_go_to_sleep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
