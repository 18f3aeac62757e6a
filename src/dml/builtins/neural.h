/** The layers that neural.c lists, and that other files hold. */
#ifndef DML_BUILTINS_NEURAL_H
#define DML_BUILTINS_NEURAL_H

#include "dml/builtins/builtin.h"

/** Fails unless the argument at `index` is a matrix of that shape. */
ferry_status dml_require_shape(const dml_call *call, size_t index, size_t rows, size_t cols);

/* channels.c */

extern const dml_signature dml_takes_bias, dml_takes_batch_norm, dml_takes_batch_norm_gradient;

/** The variant is a ferry_binary_op. */
ferry_status dml_bias(const dml_call *call, dml_value *out);
ferry_status dml_batch_norm(const dml_call *call, dml_value *out);
ferry_status dml_batch_norm_backward(const dml_call *call, dml_value *out);

/* lstm.c */

extern const dml_signature dml_takes_lstm, dml_takes_lstm_gradient;

ferry_status dml_lstm(const dml_call *call, dml_value *out);
ferry_status dml_lstm_backward(const dml_call *call, dml_value *out);

#endif
