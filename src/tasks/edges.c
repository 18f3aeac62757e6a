#include "tasks/edges.h"

void ferry_gather(ferry_task *predecessor, ferry_bond bond, void *gathering)
{
    ferry_gathering *found = gathering;
    if (predecessor->stamp == found->stamp) {
        predecessor->bond_reached =
            bond > predecessor->bond_reached ? bond : predecessor->bond_reached;
        return;
    }
    predecessor->stamp = found->stamp;
    predecessor->bond_reached = bond;
    predecessor->next_reached = found->first;
    found->first = predecessor;
    found->count++;
}

ferry_status ferry_edges_init(ferry_task *task, const ferry_gathering *predecessors)
{
    task->edges = predecessors->count <= FERRY_COUNT_OF(task->few_edges)
                      ? task->few_edges
                      : ferry_alloc(predecessors->count * sizeof *task->edges);
    if (!task->edges)
        return FERRY_ERR_HOST_MEMORY;
    for (ferry_task *before = predecessors->first; before; before = before->next_reached) {
        ferry_edge *edge = &task->edges[task->blockers++];
        *edge = (ferry_edge){.successor = task, .bond = before->bond_reached};
        *(before->successors ? &before->last_successor->next : &before->successors) = edge;
        before->last_successor = edge;
    }
    return FERRY_OK;
}

void ferry_edges_deinit(ferry_task *task)
{
    if (task->edges != task->few_edges)
        free(task->edges);
}
