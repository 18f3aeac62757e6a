/**
 * Ctrl-C, SIGTERM and SIGHUP. A thread of its own waits for them, so that it does not matter what
 * the others are doing. It removes unfinished files, and ends the process by the same signal.
 */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <ferry/status.h>

/** A signal that is being ignored, as under nohup, stays so. */
ferry_status cli_interrupt_start(void);

/** Does not return if a signal has come. */
void cli_interrupt_stop(void);

/** A signal that comes between these waits for the second. Nothing between them may block. */
void cli_interrupt_defer(void);
void cli_interrupt_allow(void);

#endif
