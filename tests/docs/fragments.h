/* What the manual's fragments of C use without declaring it. */
#include <ferry/expression.h>
#include <ferry/ferry.h>
#include <ferry/neural.h>
#include <ferry/sparse.h>

#include <stdio.h>

typedef struct {
    float position[3];
} particle;

typedef struct {
    ferry_handle next;
} node;

extern ferry_context *context;
extern ferry_queue *queue;
extern ferry_grid grid;
extern size_t n;

extern const char *source;
extern ferry_program *program;
extern ferry_kernel *kernel, *walk;
extern ferry_array *array, *x;

extern ferry_arena *arena;
extern ferry_handle parent, child;
extern ferry_arg tree;
extern void *address;

extern ferry_engine *engine;
extern ferry_matrix *images, *filters, *weights;
