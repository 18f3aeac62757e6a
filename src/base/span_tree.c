/* A treap ordered by where spans begin, with priorities hashed from the nodes' addresses. */
#include "base/span_tree.h"

static uint64_t priority(const ferry_span_node *node)
{
    uint64_t bits = (uintptr_t)node * 0x9e3779b97f4a7c15U;
    return (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93U;
}

/* Returns whether its reach has changed. */
static bool refresh(ferry_span_node *node)
{
    size_t before = node->reach;
    node->reach = node->span.end;
    if (node->left)
        node->reach = ferry_max(node->reach, node->left->reach);
    if (node->right)
        node->reach = ferry_max(node->reach, node->right->reach);
    return node->reach != before;
}

/* Hangs `heir`, which may be NULL, where `node` hangs. */
static void replace(ferry_span_tree *tree, const ferry_span_node *node, ferry_span_node *heir)
{
    ferry_span_node *parent = node->parent;
    *(!parent ? &tree->root : parent->left == node ? &parent->left : &parent->right) = heir;
    if (heir)
        heir->parent = parent;
}

/* Rotates a node above its parent. */
static void lift(ferry_span_tree *tree, ferry_span_node *node)
{
    ferry_span_node *parent = node->parent;
    bool is_left = parent->left == node;
    ferry_span_node **inner = is_left ? &node->right : &node->left;
    replace(tree, parent, node);
    *(is_left ? &parent->left : &parent->right) = *inner;
    if (*inner)
        (*inner)->parent = parent;
    *inner = parent;
    parent->parent = node;
    node->reach = parent->reach;
    refresh(parent);
}

void ferry_tree_insert(ferry_span_tree *tree, ferry_span_node *node)
{
    ferry_span span = node->span;
    ferry_span_node **place = &tree->root, *parent = NULL;
    while (*place) {
        parent = *place;
        parent->reach = ferry_max(parent->reach, span.end);
        place = span.begin < parent->span.begin ? &parent->left : &parent->right;
    }
    node->reach = span.end;
    node->left = node->right = NULL;
    node->parent = parent;
    *place = node;
    while (node->parent && priority(node) > priority(node->parent))
        lift(tree, node);
}

void ferry_tree_remove(ferry_span_tree *tree, ferry_span_node *node)
{
    while (node->left && node->right)
        lift(tree, priority(node->left) > priority(node->right) ? node->left : node->right);
    replace(tree, node, node->left ? node->left : node->right);
    for (ferry_span_node *above = node->parent; above && refresh(above);)
        above = above->parent;
}
