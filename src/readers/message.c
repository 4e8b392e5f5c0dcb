#include "readers/message.h"

#include "base/text.h"
#include "model/clean.h"
#include "model/document.h"

/* More than is stored, so that a secret near the stored part is still seen whole. */
enum { KEPT_AT_EACH_END = 2 * MESSAGE_LIMIT, LONGEST = 4 * KEPT_AT_EACH_END };

static void drop_middle(GString *message)
{
    gsize head = text_fit_words(message->str, message->len, KEPT_AT_EACH_END);
    gsize tail = text_fit_last_words(message->str, message->len, KEPT_AT_EACH_END);
    const char *error = clean_find_error_line((Span){message->str, tail});
    if (error && error > message->str + head) {
        /* It moves into the head, where the next drop will leave it. */
        gsize kept = text_fit_words(error, (gsize)(message->str + tail - error), MESSAGE_LIMIT / 2);
        head = text_fit_words(message->str, message->len, MESSAGE_LIMIT);
        memmove(message->str + head, error - 1, kept + 1);
        head += kept + 1;
    }
    g_string_erase(message, (gssize)head, (gssize)(tail - head));
}

void message_append(GString *message, const char *text, gsize length)
{
    for (gsize done = 0; done < length; done += LONGEST) {
        g_string_append_len(message, text + done, (gssize)MIN(length - done, LONGEST));
        if (message->len > LONGEST)
            drop_middle(message);
    }
}
