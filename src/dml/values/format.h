/** Java's ways with text: String.format() for print(), and DecimalFormat for toString(). */
#ifndef DML_VALUES_FORMAT_H
#define DML_VALUES_FORMAT_H

#include "dml/values/value.h"

/** Adds `format` to `*text`, with each conversion replaced by the next of the `count` scalars. */
ferry_status dml_format(const char *format, const dml_value *scalars, size_t count,
                        dml_text **text);

/** Adds a finite `number` with `places` decimals. A tie goes to the even digit. */
ferry_status dml_format_fixed(double number, int places, dml_text **text);

#endif
