#include "tasks/accesses.h"

typedef struct ferry_bundle {
    ferry_span_node node;  /* the hull of all that it has held */
    ferry_span_tree *tree; /* its set's bundles, until it is superseded */
    ferry_span_tree members;
    size_t last_begin, first_end; /* of all that it has held */
    ferry_task *junction;         /* the latest, which follows any other and outlives the members */
} ferry_bundle;

static bool overlaps_all(const ferry_bundle *bundle, ferry_span span)
{
    return span.begin < bundle->first_end && span.end > bundle->last_begin;
}

static bool conflicts_with_reads(const ferry_access *access)
{
    return access->mode != FERRY_READ || access->task->kind == FERRY_TASK_EVICT;
}

static void drop_bundle(ferry_bundle *bundle)
{
    if (bundle->tree)
        ferry_tree_remove(bundle->tree, &bundle->node);
    bundle->tree = NULL;
}

static inline void supersede_in(const ferry_span_tree *accesses, ferry_span written)
{
    FERRY_TREE_EACH (earlier, accesses, ferry_access, written)
        if (ferry_span_contains(written, earlier->node.span))
            ferry_access_drop(earlier);
}

static void supersede(ferry_access_set *set, ferry_span written)
{
    supersede_in(&set->loose, written);
    FERRY_TREE_EACH (bundle, &set->bundles, ferry_bundle, written) {
        if (ferry_span_contains(written, bundle->node.span))
            drop_bundle(bundle);
        else if (!overlaps_all(bundle, written)) /* or every such write would search them all */
            supersede_in(&bundle->members, written);
    }
}

void ferry_access_publish(ferry_access *access)
{
    ferry_array *array = access->array;
    if (access->mode != FERRY_READ) {
        if (!ferry_access_set_is_empty(&array->reads))
            supersede(&array->reads, access->node.span);
        supersede(&array->writes, access->node.span);
    }
    access->tree = access->mode == FERRY_READ ? &array->reads.loose : &array->writes.loose;
    ferry_tree_insert(access->tree, &access->node);
}

static void visit_set(const ferry_access_set *set, ferry_span span, ferry_visitor visit,
                      void *state)
{
    FERRY_TREE_EACH (earlier, &set->loose, ferry_access, span)
        visit(earlier->task, FERRY_BOND_ISSUE, state);
    FERRY_TREE_EACH (bundle, &set->bundles, ferry_bundle, span) {
        if (overlaps_all(bundle, span))
            visit(bundle->junction, FERRY_BOND_ISSUE, state);
        else
            FERRY_TREE_EACH (member, &bundle->members, ferry_access, span)
                visit(member->task, FERRY_BOND_ISSUE, state);
    }
}

void ferry_access_visit_conflicts(const ferry_access *access, ferry_visitor visit, void *state)
{
    const ferry_array *array = access->array;
    if (!ferry_access_set_is_empty(&array->writes))
        visit_set(&array->writes, access->node.span, visit, state);
    if (conflicts_with_reads(access) && !ferry_access_set_is_empty(&array->reads))
        visit_set(&array->reads, access->node.span, visit, state);
}

/* Bundling */

typedef void (*stray_visitor)(ferry_access *stray, void *state);

static void visit_strays_in(const ferry_span_tree *accesses, const ferry_access *newcomer,
                            stray_visitor visit, void *state)
{
    ferry_span span = newcomer->node.span;
    FERRY_TREE_EACH (earlier, accesses, ferry_access, span)
        if (newcomer->mode == FERRY_READ || !ferry_span_contains(span, earlier->node.span))
            visit(earlier, state);
}

/* Those that the newcomer would follow one by one, and would not supersede. */
static void visit_strays(const ferry_access_set *set, const ferry_access *newcomer,
                         stray_visitor visit, void *state)
{
    visit_strays_in(&set->loose, newcomer, visit, state);
    FERRY_TREE_EACH (bundle, &set->bundles, ferry_bundle, newcomer->node.span)
        if (!overlaps_all(bundle, newcomer->node.span))
            visit_strays_in(&bundle->members, newcomer, visit, state);
}

static void gather_stray(ferry_access *stray, void *gathering)
{
    ferry_gather(stray->task, FERRY_BOND_ISSUE, gathering);
}

static void tie_stray(ferry_access *stray, void *state)
{
    ferry_bundle *bundle = state;
    ferry_span span = stray->node.span;
    ferry_access_drop(stray);
    stray->tree = &bundle->members;
    ferry_tree_insert(stray->tree, &stray->node);
    bundle->node.span = ferry_span_hull(bundle->node.span, span);
    bundle->last_begin = ferry_max(bundle->last_begin, span.begin);
    bundle->first_end = ferry_min(bundle->first_end, span.end);
}

static ferry_task *add_junction(ferry_executor *host, const ferry_gathering *predecessors)
{
    ferry_task *junction = ferry_alloc(sizeof *junction);
    if (!junction || ferry_edges_init(junction, predecessors) != FERRY_OK) {
        free(junction);
        return NULL;
    }
    junction->kind = FERRY_TASK_JUNCTION;
    junction->executor = host;
    junction->sequence = UINT64_MAX; /* which no wait is for */
    ferry_list_append(&host->context->junctions, &junction->executor_link);
    return junction;
}

/* One that the strays can join, so that bundles stay few. */
static ferry_bundle *find_bundle(const ferry_access_set *set, ferry_span span)
{
    FERRY_TREE_EACH (bundle, &set->bundles, ferry_bundle, span)
        if (overlaps_all(bundle, span))
            return bundle;
    return NULL;
}

static void bundle_strays(ferry_access_set *set, const ferry_access *newcomer)
{
    ferry_context *context = newcomer->array->context;
    ferry_gathering found = ferry_gathering_start(context);
    visit_strays(set, newcomer, gather_stray, &found);
    if (found.count < FERRY_SMALLEST_BUNDLE)
        return;

    ferry_bundle *bundle = find_bundle(set, newcomer->node.span), *fresh = NULL;
    if (bundle)
        ferry_gather(bundle->junction, FERRY_BOND_ISSUE, &found);
    else if ((bundle = fresh = ferry_alloc(sizeof *fresh)))
        *fresh = (ferry_bundle){.node.span.begin = SIZE_MAX, .first_end = SIZE_MAX};
    ferry_task *junction = bundle ? add_junction(context->executors, &found) : NULL;
    if (!junction) {
        free(fresh);
        return;
    }
    if (bundle->junction)
        bundle->junction->bundle = NULL;
    bundle->junction = junction;
    junction->bundle = bundle;

    drop_bundle(bundle); /* its span is about to change */
    visit_strays(set, newcomer, tie_stray, bundle);
    bundle->tree = &set->bundles;
    ferry_tree_insert(bundle->tree, &bundle->node);
}

void ferry_access_bundle_conflicts(const ferry_access *access)
{
    bundle_strays(&access->array->writes, access);
    if (conflicts_with_reads(access))
        bundle_strays(&access->array->reads, access);
}

void ferry_junction_destroy(ferry_task *junction)
{
    if (junction->bundle)
        drop_bundle(junction->bundle);
    free(junction->bundle);
    ferry_link_remove(&junction->executor_link);
    ferry_edges_deinit(junction);
    free(junction);
}
