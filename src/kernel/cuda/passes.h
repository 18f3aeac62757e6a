/* The passes that turn a draft of OpenCL C into CUDA C++, in the order that they run. Where two
 * respell one word, the later is right. Names that begin with ferry_ are the prelude's. */
#ifndef FERRY_KERNEL_CUDA_PASSES_H
#define FERRY_KERNEL_CUDA_PASSES_H

#include "kernel/cuda/draft.h"

/* These two move words, so they precede all edits. */
void ferry_translate_enums(ferry_draft *draft);
/* NVRTC gives a struct only the attributes that precede its members. */
void ferry_move_attributes(ferry_draft *draft);

/* Keywords, literals, pragmas and the names of built-ins: what can be judged a word at a time. */
void ferry_translate_words(ferry_draft *draft);
/* Literals, components and ?:. */
void ferry_translate_vectors(ferry_draft *draft);
/* Shifts, initialisers and sizeof. */
void ferry_translate_expressions(ferry_draft *draft);
/* Functions, address spaces and void pointers. */
void ferry_translate_declarations(ferry_draft *draft);
void ferry_translate_attributes(ferry_draft *draft);

bool ferry_word_is_vector_type(const ferry_word *word);

/* Whether `word`, a name that is valid in OpenCL C, is taken in C++. */
bool ferry_word_is_reserved(const ferry_word *word);

/* Whether `word` is the name in the prototype or the definition of a function. */
bool ferry_word_declares_function(ferry_word *word);

#endif
