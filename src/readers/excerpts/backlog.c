#include "readers/excerpts/backlog.h"

#include "base/text.h"

enum { LONGEST_LINE = 1000 };

void backlog_init(Backlog *backlog)
{
    *backlog = (Backlog){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(BacklogLine))};
}

void backlog_clear(Backlog *backlog)
{
    g_string_free(backlog->text, TRUE);
    g_array_unref(backlog->lines);
}

BacklogLine *backlog_add(Backlog *backlog, const char *text, gsize length)
{
    while (length > 0 && (text[length - 1] == ' ' || text[length - 1] == '\t'))
        length--;
    if (length == 0) {
        backlog->pending = MAX(backlog->pending, BREAK_BLANK);
        return NULL;
    }
    gsize offset = backlog->text->len;
    if (length <= LONGEST_LINE) {
        g_string_append_len(backlog->text, text, (gssize)length);
    } else {
        g_string_append_len(backlog->text, text,
                            (gssize)text_fit_words(text, length, LONGEST_LINE));
        g_string_append(backlog->text, " …");
    }
    BacklogLine line = {(guint32)offset, (guint32)(backlog->text->len - offset), NULL,
                        backlog->pending};
    g_string_append_c(backlog->text, '\0');
    g_array_append_val(backlog->lines, line);
    backlog->pending = BREAK_NONE;
    return backlog_line(backlog, backlog->lines->len - 1);
}

void backlog_keep(Backlog *backlog, guint count)
{
    guint dropped = backlog->lines->len - MIN(count, backlog->lines->len);
    gsize bytes =
        dropped < backlog->lines->len ? backlog_line(backlog, dropped)->offset : backlog->text->len;
    g_string_erase(backlog->text, 0, (gssize)bytes);
    g_array_remove_range(backlog->lines, 0, dropped);
    for (guint i = 0; i < backlog->lines->len; i++)
        backlog_line(backlog, i)->offset -= (guint32)bytes;
    backlog->dropped += dropped;
}
