#include "check/checker.h"

#include "check/check.h"
#include "check/inspection.h"
#include "check/quarantine.h"
#include "residency/margin.h"

#include <stdio.h>

void ferry_check_start(ferry_context *context, bool is_budget_chosen)
{
    static atomic_uint count;
    ferry_checker *checker = ferry_alloc(sizeof *checker);
    if (!checker) {
        fprintf(stderr, "ferry: %s; going on without FERRY_CHECK\n", ferry_error_message());
        return;
    }
    *checker =
        (ferry_checker){.inspector = ferry_piece_inspector, .context = context, .number = ++count};
    pthread_mutex_lock(&context->lock);
    context->inspector = &checker->inspector;
    for (unsigned i = 0; i < context->executor_count; i++)
        ferry_margins_start(&context->executors[i].memory, is_budget_chosen);
    pthread_mutex_unlock(&context->lock);
    ferry_leaks_enlist(checker);
}

void ferry_check_stop(ferry_context *context)
{
    if (!context->inspector)
        return;
    ferry_checker *checker = ferry_checker_of(context);
    ferry_leaks_delist(checker);
    context->inspector = NULL;
    ferry_failure_release(checker->finding);
    ferry_set_clear(&checker->said);
    free(checker);
}

ferry_status ferry_check_take_finding(ferry_context *context)
{
    ferry_checker *checker = ferry_checker_of(context);
    ferry_quarantine_collect(checker);
    ferry_status status = ferry_failure_report(checker->finding);
    ferry_failure_release(checker->finding);
    checker->finding = NULL;
    return status;
}
