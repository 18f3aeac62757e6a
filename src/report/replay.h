/* What a recorded program would upload under another budget. */
#ifndef FERRY_REPORT_REPLAY_H
#define FERRY_REPORT_REPLAY_H

#include "report/recording.h"

/* Gives its tasks and waits to the runtime itself, on imaginary devices. The program's explicit
 * copies are not counted. FERRY_ERR_DEVICE_MEMORY means that some task would not fit, and
 * FERRY_ERR_HOST_MEMORY is the only failure that says nothing of the recording. */
ferry_status report_replay(const report_recording *recording, size_t budget, size_t *out_uploaded);

#endif
