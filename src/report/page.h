/* The page, and its sections. Each appends to `page`, which remembers running out of memory. */
#ifndef FERRY_REPORT_PAGE_H
#define FERRY_REPORT_PAGE_H

#include "report/curve.h"
#include "report/html.h"

typedef struct {
    const report_recording *recording;
    report_traffic traffic;
    report_curve curve;
} report_analysis;

ferry_status report_page_write(ferry_text *page, report_trace *trace, const char *title);

void report_findings_write(ferry_text *page, const report_analysis *analysis);
void report_budgets_write(ferry_text *page, const report_analysis *analysis);
ferry_status report_memory_write(ferry_text *page, const report_analysis *analysis);
void report_lanes_write(ferry_text *page, const report_recording *recording);

#endif
