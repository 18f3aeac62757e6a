/*
 * Feeds libFuzzer's inputs to `ferry report` as traces, after seeding `corpus` with one.
 *
 * Besides not crashing or hanging, it must explain a refusal, and let no markup through.
 */
#include "report/page.h"

#include <string.h>
#include <sys/stat.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define EVENT(category, name, args) \
    ",\n{'cat':'" category "','name':'" name "','pid':1,'ts':1,'dur':2,'args':{" args "}}"
#define DEVICE(number) \
    EVENT("device", "d", "'device':" number ",'budget':65536,'max_allocation':1e6,'alignment':128")
#define ARRAY(number, kind) \
    EVENT("array", "new", "'array':" number ",'kind':'" kind "','bytes':90000,'name':'<script>'")
#define TASK(number, kind, device, accesses)                                               \
    EVENT("task", "<script>",                                                              \
          "'task':" number ",'kind':'" kind "','device':" device ",'queue':1,'barrier':0," \
          "'first':0,'count':900,'granule':4,'file':'a/b','line':1,'accesses':[" accesses "]")
#define ACCESS(array, mode, more) \
    "{'array':" array ",'mode':'" mode "','begin':0,'end':9000" more "}"
#define MOVE(category, name, array, reason) \
    EVENT(category, name,                   \
          "'device':1,'array':" array ",'begin':0,'end':30000,'task':1,'reason':'" reason "'")

static const char *const seed[] = {
    "{'otherData':{'ferryTrace':1},'traceEvents':[{}",
    DEVICE("0"),
    DEVICE("1"),
    DEVICE("2"),
    ARRAY("1", "array"),
    ARRAY("2", "wrapped"),
    ARRAY("3", "scratch"),
    ARRAY("4", "allocation"),
    TASK("1", "launch", "1",
         ACCESS("1", "readwrite", ",'stride':10,'only_assigned':1") "," ACCESS(
             "2", "read", ",'stride':10,'halo':20") "," ACCESS("3", "overwrite", "")),
    TASK("2", "copy", "2", ACCESS("2", "overwrite", "") "," ACCESS("1", "read", ",'on_host':1")),
    TASK("3", "view", "0", ACCESS("1", "readwrite", "")),
    TASK("4", "evict", "1", ACCESS("2", "read", "")),
    TASK("5", "resize", "0", ACCESS("1", "readwrite", "")),
    TASK("6", "discard", "1", ACCESS("2", "overwrite", "")),
    EVENT("wait", "wait", "'task':3"),
    EVENT("wait", "wait", "'queue':1"),
    EVENT("kernel", "k", ""),
    EVENT("call", "c", "'device':0"),
    MOVE("array", "pin", "1", ""),
    MOVE("window", "place", "1", ""),
    MOVE("window", "place", "4", ""),
    MOVE("window", "evict", "1", "no known use"),
    MOVE("transfer", "download", "1", "view"),
    MOVE("transfer", "upload", "1", "task"),
    MOVE("spill", "spill", "1", ""),
    MOVE("array", "free", "4", ""),
    "]}",
};

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    mkdir("corpus", 0777);
    FILE *file = fopen("corpus/seed", "we");
    for (size_t i = 0; file && i < FERRY_COUNT_OF(seed); i++)
        for (const char *at = seed[i]; *at; at++)
            fputc(*at == '\'' ? '"' : *at, file);
    if (!file || fclose(file) != 0)
        abort();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = size ? fmemopen((void *)data, size, "r") : NULL;
    if (!file)
        return 0;
    report_trace trace = {0};
    ferry_text page = {0};
    ferry_error_set(FERRY_ERR_FORMAT, "%s", "");
    if (report_trace_read(file, &trace) != FERRY_OK
            ? !*ferry_error_message()
            : report_page_write(&page, &trace, "") != FERRY_OK || strstr(page.data, "<script"))
        abort();
    free(page.data);
    report_trace_deinit(&trace);
    (void)fclose(file);
    return 0;
}
