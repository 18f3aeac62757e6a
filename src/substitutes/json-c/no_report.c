/* In place of src/report, which reads traces with json-c. */
#include "report/report.h"

ferry_status report_write(const char *trace_path, const char *page_path, FILE *errors)
{
    (void)page_path;
    fprintf(errors, "ferry: error: cannot report on %s: Ferry was built without json-c\n",
            trace_path);
    return FERRY_ERR_UNSUPPORTED;
}
