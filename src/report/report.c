#include "report/report.h"

#include "base/try.h"
#include "report/page.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static ferry_status load(const char *path, report_trace *trace)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return ferry_error_set(FERRY_ERR_IO, "cannot open %s: %s", path, strerror(errno));
    ferry_status status = report_trace_read(file, trace);
    (void)fclose(file); /* nothing was written */
    return status == FERRY_OK ? FERRY_OK
                              : ferry_error_set(status, "%s: %s", path, ferry_error_message());
}

static ferry_status save(const char *path, const ferry_text *page)
{
    FILE *file = fopen(path, "we");
    bool is_written = file && fwrite(page->data, 1, page->length, file) == page->length;
    if (file && fclose(file) != 0)
        is_written = false;
    return is_written ? FERRY_OK
                      : ferry_error_set(FERRY_ERR_IO, "cannot write %s: %s", path, strerror(errno));
}

static ferry_status check_apart(const char *trace_path, const char *page_path)
{
    struct stat trace, page;
    if (stat(trace_path, &trace) == 0 && stat(page_path, &page) == 0 && S_ISREG(page.st_mode) &&
        trace.st_dev == page.st_dev && trace.st_ino == page.st_ino)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the report would replace its own trace, %s",
                               trace_path);
    return FERRY_OK;
}

ferry_status report_write(const char *trace_path, const char *page_path, FILE *errors)
{
    report_trace trace = {0};
    ferry_text page = {0};
    ferry_status status = check_apart(trace_path, page_path);
    if (status == FERRY_OK)
        status = load(trace_path, &trace);
    if (status == FERRY_OK)
        status = report_page_write(&page, &trace, trace_path);
    if (status == FERRY_OK)
        status = save(page_path, &page);
    if (status != FERRY_OK)
        fprintf(errors, "ferry: error: %s\n", ferry_error_message());
    free(page.data);
    report_trace_deinit(&trace);
    return status;
}
