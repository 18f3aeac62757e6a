#include "runtime/invariants.h"

#include "runtime/fixture.h"
#include "tasks/task.h"

/* A failed assertion would leave the lock held, so the first breach is only noted. */
static _Thread_local const char *breach;

#define CHECK(condition) (breach = breach || (condition) ? breach : #condition)

#define EACH_EXECUTOR(executor, context)                     \
    for (ferry_executor * (executor) = (context)->executors; \
         (executor) < (context)->executors + (context)->executor_count; (executor)++)

static const ferry_span everywhere = {0, SIZE_MAX};

/* Coherence */

static void check_set(const ferry_span_set *set, ferry_span within)
{
    for (size_t i = 0; i < set->count; i++) {
        CHECK(!ferry_span_is_empty(ferry_set_runs(set)[i]) &&
              ferry_span_contains(within, ferry_set_runs(set)[i]));
        CHECK(i == 0 || ferry_set_runs(set)[i - 1].end < ferry_set_runs(set)[i].begin);
    }
}

/* The end of some stretch from `position` that is current somewhere or lost; else `position`. */
static size_t accounted_until(const ferry_store *store, size_t position)
{
    ferry_span rest = {position, SIZE_MAX};
    size_t end = position;
    FERRY_TREE_EACH (window, &store->windows, ferry_window, rest) {
        ferry_span run = ferry_set_first_run(&window->current, rest);
        if (run.begin == position)
            end = ferry_max(end, run.end);
    }
    for (const ferry_loss *loss = store->losses.newest; loss; loss = loss->next)
        if (loss->span.begin <= position)
            end = ferry_max(end, loss->span.end);
    return end;
}

static void check_store(const ferry_store *store)
{
    check_set(&store->written, ferry_store_span(store));
    FERRY_EACH_RUN (run, &store->written, everywhere) {
        for (size_t position = run.begin, end; !breach && position < run.end; position = end) {
            end = accounted_until(store, position);
            CHECK(end > position);
        }
    }
    FERRY_TREE_EACH (window, &store->windows, ferry_window, everywhere) {
        CHECK(window->store == store && ferry_link_is_listed(&window->link));
        CHECK(!store->is_anchored || window == store->anchor);
        CHECK(!window->block || window->block->size >= ferry_span_size(window->node.span));
        check_set(&window->current, ferry_span_common(window->node.span, ferry_store_span(store)));
    }
}

/* Pins */

static void check_pins(ferry_context *context, const ferry_window *window)
{
    unsigned pins = 0, loans = 0;
    EACH_EXECUTOR(executor, context)
    {
        FERRY_LIST_EACH (task, &executor->tasks, ferry_task, executor_link) {
            for (size_t i = 0; i < task->claims.count; i++) {
                pins += task->claims.items[i].window == window;
                loans += task->claims.items[i].window == window && task->claims.is_on_loan;
            }
        }
    }
    CHECK(window->pins == pins && window->loans == loans);
}

/* Budgets */

/* The size of the block's slab, if it is the lowest there to be taken, so that each counts once. */
static size_t slab_share(const ferry_pool_block *block)
{
    CHECK(!block->is_free && block->buffer);
    CHECK(block->offset == (block->below ? block->below->offset + block->below->size : 0));
    CHECK(block->offset + block->size ==
          (block->above ? block->above->offset : ferry_pool_cost(block)));
    for (const ferry_pool_block *other = block->below; other; other = other->below)
        if (!other->is_free)
            return 0;
    return ferry_pool_cost(block);
}

static void check_pool(const ferry_memory *memory)
{
    const ferry_pool *pool = &memory->pool;
    size_t slabs = 0, lasting = 0, draining = 0;
    FERRY_LIST_EACH (window, &memory->windows, ferry_window, link)
        slabs += slab_share(window->block);
    FERRY_LIST_EACH (window, &memory->anchors, ferry_window, link) {
        if (!window->block)
            continue; /* a husk's */
        slabs += slab_share(window->block);
        lasting += window->block->size;
    }
    FERRY_LIST_EACH (block, &pool->draining, ferry_pool_block, link) {
        slabs += slab_share(block);
        draining += block->size;
    }
    size_t shelved = 0;
    for (size_t i = 0; i < FERRY_SHELF_CLASSES; i++) {
        for (ferry_pool_block *block = pool->shelf.classes[i].latest; block;
             block = block->next_shelved) {
            slabs += slab_share(block);
            shelved += block->size;
        }
    }
    CHECK(shelved == pool->shelf.bytes);
    CHECK(slabs + pool->idle_bytes == pool->taken);
    CHECK(draining == pool->draining_bytes);
    CHECK(lasting <= pool->held && pool->held <= slabs && (lasting || !pool->held));
    CHECK(pool->taken <= pool->peak && pool->peak <= pool->budget && pool->limit <= pool->budget);
}

static void check_pager(const ferry_context *context)
{
    const ferry_memory *host = &context->executors->memory;
    size_t promised = 0;
    bool has_pins = false;
    FERRY_LIST_EACH (array, &context->arrays, ferry_array, link)
        promised += ferry_set_measure(&array->store.promised, everywhere);
    FERRY_LIST_EACH (window, &host->windows, ferry_window, link)
        has_pins |= window->is_paged && window->pins;
    CHECK(promised == host->pager.promised);
    CHECK(has_pins == (host->pager.pinned > 0));
    CHECK(!host->pager.budget || ferry_list_is_empty(&host->pager.chunks) == !host->pager.resident);
    CHECK(host->pager.held <= host->pager.budget);
}

/* The graph */

static void check_graph(ferry_context *context)
{
    size_t backlog = 0, active = 0, blockers = 0, edges = 0;
    EACH_EXECUTOR(executor, context)
    {
        FERRY_LIST_EACH (task, &executor->tasks, ferry_task, executor_link) {
            backlog++;
            active += task->state == FERRY_TASK_ACTIVE;
            blockers += task->blockers;
            CHECK((task->state == FERRY_TASK_BLOCKED) == (task->blockers > 0));
            for (const ferry_edge *edge = task->successors; edge; edge = edge->next, edges++)
                CHECK(edge->successor->sequence > task->sequence);
        }
    }
    FERRY_LIST_EACH (junction, &context->junctions, ferry_task, executor_link) {
        blockers += junction->blockers;
        CHECK(junction->blockers > 0);
        for (const ferry_edge *edge = junction->successors; edge; edge = edge->next)
            edges++;
    }
    CHECK(backlog == context->backlog && active == context->active && blockers == edges);
}

void assert_invariants(ferry_context *context)
{
    breach = NULL;
    pthread_mutex_lock(&context->lock);
    FERRY_LIST_EACH (array, &context->arrays, ferry_array, link)
        check_store(&array->store);
    EACH_EXECUTOR(executor, context)
    {
        FERRY_LIST_EACH (window, &executor->memory.windows, ferry_window, link)
            check_pins(context, window);
        FERRY_LIST_EACH (window, &executor->memory.anchors, ferry_window, link)
            check_pins(context, window);
        if (executor->memory.device)
            check_pool(&executor->memory);
    }
    check_pager(context);
    check_graph(context);
    pthread_mutex_unlock(&context->lock);
    if (breach)
        fail_msg("an invariant is broken: %s", breach);
}
