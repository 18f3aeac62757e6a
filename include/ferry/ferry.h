/**
 * The Ferry runtime: arrays that stay coherent between a host and its accelerators.
 *
 * Unless a function says otherwise:
 * - any thread may call it, at the same time as any other;
 * - it does not wait for tasks;
 * - when it fails it changes nothing, sets its outputs to NULL or zero, and leaves the cause in
 *   ferry_error_message().
 *
 * Fields named `reserved` let a struct grow. They must be zero, as any initialiser leaves them.
 */
#ifndef FERRY_FERRY_H
#define FERRY_FERRY_H

#include <ferry/allocation.h>
#include <ferry/arena.h>
#include <ferry/arg.h>
#include <ferry/array.h>
#include <ferry/collective.h>
#include <ferry/context.h>
#include <ferry/device.h>
#include <ferry/event.h>
#include <ferry/hint.h>
#include <ferry/kernel.h>
#include <ferry/pointer.h>
#include <ferry/program.h>
#include <ferry/queue.h>
#include <ferry/scope.h>
#include <ferry/status.h>
#include <ferry/storage.h>
#include <ferry/task.h>
#include <ferry/trace.h>
#include <ferry/transfer.h>
#include <ferry/type.h>
#include <ferry/typed.h>
#include <ferry/vector.h>
#include <ferry/version.h>
#include <ferry/view.h>

#endif
