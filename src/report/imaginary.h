/* A back end that allocates, copies and runs nothing. Its commands end when they are told to, in
 * the order that they came, so a replay has one outcome. There is one such machine in a process. */
#ifndef FERRY_REPORT_IMAGINARY_H
#define FERRY_REPORT_IMAGINARY_H

#include "report/recording.h"

/* Gives it the recording's devices, and returns the list for a context, whose `devices` are to be
 * `*out_devices`. It refuses all commands after `most_commands`. */
const ferry_backend *const *report_imaginary_reset(const report_recording *recording,
                                                   size_t most_commands, const char **out_devices);

/* Commands that have not ended. */
size_t report_imaginary_backlog(void);
void report_imaginary_end_one(void);

#endif
