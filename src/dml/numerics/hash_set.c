/*
 * Values are listed bin by bin, along each bin's chain. A crowded bin is also a red-black tree,
 * which shapes its chain: a newcomer follows its parent, and the root moves to the front. Whole
 * numbers hash so poorly that a few hundred of them already make trees.
 */
#include "dml/numerics/hash_set.h"

#include "dml/support/scratch.h"

enum {
    FIRST_BINS = 16,
    MOST_BINS = 1 << 30,
    LONGEST_CHAIN = 8,   /* One more makes a tree, */
    BINS_FOR_TREES = 64, /* or with fewer bins than this, more bins. */
    SMALLEST_TREE = 7,   /* A split leaves a smaller one a plain chain. */
    DEEPEST_TREE = 64,
};

typedef struct dml_set_node {
    uint64_t key;
    uint32_t next, children[2];
    bool is_red, is_in_tree;
} node;

static uint32_t hash_of(uint64_t key)
{
    uint64_t bits = dml_key_bits(key);
    uint32_t hash = (uint32_t)(bits ^ bits >> 32);
    return hash ^ hash >> 16;
}

static size_t bin_of(const dml_hash_set *set, uint64_t key)
{
    return hash_of(key) & (set->bin_count - 1);
}

/* Trees */

/** The links that lead from a tree's root to a node, or to the place for one. */
typedef struct {
    uint32_t *links[DEEPEST_TREE];
    size_t depth;
} path;

/** Returns whether the key is there. */
static bool descend(node *nodes, uint32_t *root, uint64_t key, path *out)
{
    int32_t hash = (int32_t)hash_of(key);
    out->depth = 0;
    uint32_t *link = out->links[0] = root;
    while (*link && nodes[*link].key != key) {
        node *at = &nodes[*link];
        int32_t other = (int32_t)hash_of(at->key);
        link = out->links[++out->depth] =
            &at->children[hash == other ? key > at->key : hash > other];
    }
    return *link != 0;
}

/** The child on `side` takes the place of the node at `link`. */
static void rotate(node *nodes, uint32_t *link, bool side)
{
    uint32_t parent = *link, child = nodes[parent].children[side];
    nodes[parent].children[side] = nodes[child].children[!side];
    nodes[child].children[!side] = parent;
    *link = child;
}

/** Hangs a node at the end of the path, and restores the balance. */
static void attach(node *nodes, const path *p, uint32_t added)
{
    nodes[added] = (node){
        .key = nodes[added].key, .next = nodes[added].next, .is_red = true, .is_in_tree = true};
    *p->links[p->depth] = added;
    for (size_t depth = p->depth; depth >= 2 && nodes[*p->links[depth - 1]].is_red; depth -= 2) {
        uint32_t *const *link = &p->links[depth];
        node *parent = &nodes[*link[-1]], *grandparent = &nodes[*link[-2]];
        bool side = link[-1] == &grandparent->children[1];
        node *uncle = &nodes[grandparent->children[!side]];
        grandparent->is_red = true;
        if (uncle->is_red) {
            parent->is_red = uncle->is_red = false;
            continue;
        }
        if (link[0] != &parent->children[side])
            rotate(nodes, link[-1], !side);
        rotate(nodes, link[-2], side);
        nodes[*link[-2]].is_red = false;
        break;
    }
    nodes[*p->links[0]].is_red = false;
}

static void move_to_front(node *nodes, uint32_t *bin, uint32_t root)
{
    uint32_t *link = bin;
    while (*link != root)
        link = &nodes[*link].next;
    *link = nodes[root].next;
    nodes[root].next = *bin;
    *bin = root;
}

static void make_tree(node *nodes, uint32_t *bin)
{
    uint32_t root = 0;
    for (uint32_t at = *bin; at; at = nodes[at].next) {
        path p;
        descend(nodes, &root, nodes[at].key, &p);
        attach(nodes, &p, at);
    }
    move_to_front(nodes, bin, root);
}

/* Growing */

/** Deals a bin's chain out between itself and its twin among the bins that were just added. */
static void split_bin(dml_hash_set *set, size_t bin)
{
    node *nodes = set->nodes;
    uint32_t *heads[] = {&set->bins[bin], &set->bins[bin + set->bin_count / 2]};
    uint32_t *tails[] = {heads[0], heads[1]};
    size_t counts[] = {0, 0};
    bool was_tree = nodes[*heads[0]].is_in_tree;
    for (uint32_t at = *heads[0]; at; at = nodes[at].next) {
        bool half = bin_of(set, nodes[at].key) != bin;
        *tails[half] = at;
        tails[half] = &nodes[at].next;
        counts[half]++;
    }
    *tails[0] = *tails[1] = 0;

    for (int half = 0; half < 2 && was_tree; half++) {
        if (counts[half] < SMALLEST_TREE)
            for (uint32_t at = *heads[half]; at; at = nodes[at].next)
                nodes[at].is_in_tree = false;
        else if (counts[!half] > 0)
            make_tree(nodes, heads[half]);
    }
}

/** There is a node for each bin, which is always more than there are values. */
static ferry_status grow(dml_hash_set *set)
{
    size_t old = set->bin_count, count = old ? 2 * old : FIRST_BINS;
    node *nodes = count <= MOST_BINS ? realloc(set->nodes, count * sizeof *nodes) : NULL;
    if (nodes)
        set->nodes = nodes;
    uint32_t *bins = nodes ? realloc(set->bins, count * sizeof *bins) : NULL;
    if (!bins)
        return DML_FAIL(FERRY_ERR_HOST_MEMORY, "no room for more than %zu distinct values",
                        set->count);
    nodes[0] = (node){0};
    memset(bins + old, 0, (count - old) * sizeof *bins);
    set->bins = bins;
    set->bin_count = count;
    for (size_t bin = 0; bin < old; bin++)
        split_bin(set, bin);
    return FERRY_OK;
}

/* Adding */

static uint32_t link_new_node(dml_hash_set *set, uint32_t *link, uint64_t key)
{
    set->nodes[++set->count] = (node){.key = key, .next = *link};
    *link = (uint32_t)set->count;
    return *link;
}

static void add_to_tree(dml_hash_set *set, uint32_t *bin, uint64_t key)
{
    uint32_t root = *bin;
    path p;
    if (descend(set->nodes, &root, key, &p) || p.depth == 0)
        return;
    node *parent = &set->nodes[*p.links[p.depth - 1]];
    attach(set->nodes, &p, link_new_node(set, &parent->next, key));
    move_to_front(set->nodes, bin, root);
}

static ferry_status add_to_chain(dml_hash_set *set, uint32_t *bin, uint64_t key)
{
    uint32_t *link = bin;
    size_t length = 0;
    for (; *link; link = &set->nodes[*link].next, length++)
        if (set->nodes[*link].key == key)
            return FERRY_OK;
    link_new_node(set, link, key);
    if (length < LONGEST_CHAIN)
        return FERRY_OK;
    if (set->bin_count < BINS_FOR_TREES)
        return grow(set);
    make_tree(set->nodes, bin);
    return FERRY_OK;
}

ferry_status dml_hash_set_add(dml_hash_set *set, double value)
{
    if (set->bin_count == 0)
        DML_TRY(grow(set));
    uint64_t key = dml_key_of(value);
    uint32_t *bin = &set->bins[bin_of(set, key)];
    if (set->nodes[*bin].is_in_tree)
        add_to_tree(set, bin, key);
    else
        DML_TRY(add_to_chain(set, bin, key));
    return set->count > set->bin_count / 4 * 3 ? grow(set) : FERRY_OK;
}

/* Listing and clearing go by the nodes, as a set that was cleared may have far more bins. */

ferry_status dml_hash_set_list(const dml_hash_set *set, double *out_values)
{
    dml_keyed *heads;
    DML_TRY(DML_ALLOCATE(heads, set->count));
    size_t chains = 0;
    for (size_t at = 1; at <= set->count; at++) {
        size_t bin = bin_of(set, set->nodes[at].key);
        if (set->bins[bin] == at)
            heads[chains++] = (dml_keyed){bin, at};
    }
    ferry_status status = dml_sort(heads, chains);
    for (size_t i = 0; i < chains; i++)
        for (size_t at = heads[i].load; at; at = set->nodes[at].next)
            *out_values++ = dml_key_value(set->nodes[at].key);
    free(heads);
    return status;
}

void dml_hash_set_clear(dml_hash_set *set)
{
    for (; set->count > 0; set->count--)
        set->bins[bin_of(set, set->nodes[set->count].key)] = 0;
}

void dml_hash_set_free(dml_hash_set *set)
{
    free(set->bins);
    free(set->nodes);
    *set = (dml_hash_set){0};
}

/* Other objects. A double hashes as the xor of its halves, so one can stand in for any item. */

static double stand_in_for(dml_keyed item)
{
    return dml_key_value(DML_SIGN_BIT | item.load << 32 | (item.load ^ item.key));
}

static dml_keyed item_behind(double stand_in)
{
    uint64_t bits = dml_key_bits(dml_key_of(stand_in)), load = bits >> 32;
    return (dml_keyed){(uint32_t)bits ^ load, load};
}

ferry_status dml_sort_as_hashed(dml_keyed *items, size_t count)
{
    dml_hash_set set = {0};
    double *listed;
    ferry_status status = DML_ALLOCATE(listed, count);
    for (size_t i = 0; i < count && status == FERRY_OK; i++)
        status = dml_hash_set_add(&set, stand_in_for(items[i]));
    if (status == FERRY_OK)
        status = dml_hash_set_list(&set, listed);
    for (size_t i = 0; i < count && status == FERRY_OK; i++)
        items[i] = item_behind(listed[i]);
    dml_hash_set_free(&set);
    free(listed);
    return status;
}
