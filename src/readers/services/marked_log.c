#include "readers/services/marked_log.h"

#include "base/text.h"

const char *marked_message_begin(MarkedMessage *marked, Log *log, const char *text, gsize length)
{
    static const char *const marks[] = {[LEVEL_ERROR] = "##[error]",
                                        [LEVEL_WARNING] = "##[warning]",
                                        [LEVEL_NOTICE] = "##[notice]"};
    for (Level level = LEVEL_ERROR; level <= LEVEL_NOTICE; level++) {
        const char *message = text_after(text, marks[level]);
        if (!message)
            continue;
        length -= (gsize)(message - text);
        *marked = (MarkedMessage){g_string_new_len(message, (gssize)length), level};
        if (level == LEVEL_ERROR)
            log_error_output(log, message, length);
        else
            log_output(log, message, length);
        return message;
    }
    return NULL;
}

void marked_message_continue(MarkedMessage *marked, const char *text, gsize length)
{
    if (marked->message && marked->message->len < MESSAGE_LIMIT)
        g_string_append_len(g_string_append_c(marked->message, '\n'), text, (gssize)length);
}

void marked_message_end(MarkedMessage *marked, Log *log)
{
    if (!marked->message)
        return;
    g_autofree char *message = g_string_free(g_steal_pointer(&marked->message), FALSE);
    service_add_annotation(log->document, log->record,
                           (Annotation){marked->level, g_strstrip(message)});
}
