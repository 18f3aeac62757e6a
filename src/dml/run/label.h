/** Tells a trace which operation of the script its next tasks belong to. */
#ifndef DML_RUN_LABEL_H
#define DML_RUN_LABEL_H

#include "dml/run/machine.h"

/** If `expr` is what the present statement assigns, the label has the variable too: "W (+)". */
void dml_label(const dml_machine *machine, const dml_expr *expr, const char *operation);

/** The script has ended, on the thread that ran it. */
void dml_label_end(const dml_machine *machine);

#endif
