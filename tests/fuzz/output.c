/* What a job printed, as the runners' parsers and the excerpter get it. A line that starts with '+'
 * or '!' also ends a step, which passed or failed. */
#include "fuzz.h"
#include "readers/services/log.h"

static void check_excerpts(const Record *record)
{
    for (guint i = 0; i < array_length(record->excerpts); i++) {
        const char *text = g_array_index(record->excerpts, Excerpt, i).text;
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        g_assert_cmpuint(strlen(text), <=, 4000);
        g_assert_cmpuint(g_strv_length(lines), <=, 30);
    }
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autoptr(Document) document = document_new();
    g_autofree char *text =
        g_string_free(g_string_new_len((const char *)data, (gssize)size), FALSE);
    g_auto(Input) input = {.path = "job.log", .text = text, .length = size};
    g_auto(Log) log;
    g_auto(Lines) lines;
    log_init(&log, &input, document, RECORD_PLAIN_LOG);
    lines_init_input(&lines, &input);
    log_begin_step(&log, "step", NAN);
    while (log_next_line(&log, &lines)) {
        (lines.overwrites ? log_error_output : log_output)(&log, lines.text, lines.length);
        if (lines.text[0] == '+' || lines.text[0] == '!') {
            log.step.status = lines.text[0] == '!' ? STATUS_FAILURE : STATUS_SUCCESS;
            log_begin_step(&log, "step", NAN);
        }
    }
    log_finish(&log, TRUE);
    check_excerpts(log.record);
    g_assert_true(!log.record->kept_log || strlen(log.record->kept_log) <= KEPT_LOG_LIMIT);
    return 0;
}
