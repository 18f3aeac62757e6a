/* Items with spans that may overlap, searchable in logarithmic time. The nodes live inside the
 * items, so nothing here allocates. Zeroed, a tree is empty. */
#ifndef FERRY_BASE_SPAN_TREE_H
#define FERRY_BASE_SPAN_TREE_H

#include "base/span.h"

typedef struct ferry_span_node {
    ferry_span span; /* not empty, and fixed while the node is in a tree */
    size_t reach;    /* the greatest end in this subtree */
    struct ferry_span_node *left, *right, *parent;
} ferry_span_node;

typedef struct {
    ferry_span_node *root;
} ferry_span_tree;

/* Neither writes to a span, so other threads may be reading it. */
void ferry_tree_insert(ferry_span_tree *tree, ferry_span_node *node);
void ferry_tree_remove(ferry_span_tree *tree, ferry_span_node *node);

static inline bool ferry_subtree_passes(const ferry_span_node *subtree, size_t position)
{
    return subtree && subtree->reach > position;
}

/* Some node of the subtree ends beyond `span.begin`. If the first such lies past `span`, all do. */
static inline void *ferry_subtree_first(ferry_span_node *node, ferry_span span)
{
    for (;; node = node->right) {
        while (ferry_subtree_passes(node->left, span.begin))
            node = node->left;
        if (node->span.end > span.begin)
            return node->span.begin < span.end ? node : NULL;
    }
}

/* The first node that overlaps `span`, or NULL. */
static inline void *ferry_tree_first(const ferry_span_tree *tree, ferry_span span)
{
    bool may_overlap = ferry_subtree_passes(tree->root, span.begin) && !ferry_span_is_empty(span);
    return may_overlap ? ferry_subtree_first(tree->root, span) : NULL;
}

/* The next after `node` that does. */
static inline void *ferry_tree_next(const ferry_span_node *node, ferry_span span)
{
    while (!ferry_subtree_passes(node->right, span.begin)) {
        while (node->parent && node->parent->right == node)
            node = node->parent;
        ferry_span_node *later = node->parent;
        if (!later || later->span.begin >= span.end)
            return NULL;
        if (later->span.end > span.begin)
            return later;
        node = later;
    }
    return ferry_subtree_first(node->right, span);
}

/* Visits, in the order of their beginnings, the items that overlap `within`. An item's first member
 * is its `node`. The body may remove the current item, but no other. */
#define FERRY_TREE_EACH(item, tree, type, within)                                 \
    for (__typeof__(type) *(item) = ferry_tree_first(tree, within), *item##_next; \
         (item) && (item##_next = ferry_tree_next(&(item)->node, within), true);  \
         (item) = item##_next)

#endif
