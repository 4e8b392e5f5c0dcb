#include "readers/message.h"

#include "base/text.h"
#include "model/document.h"

/* More than is stored, so that a secret near the stored part is still seen whole. */
enum { KEPT_AT_EACH_END = 2 * MESSAGE_LIMIT, LONGEST = 4 * KEPT_AT_EACH_END };

void message_append(GString *message, const char *text, gsize length)
{
    if (length > LONGEST) {
        message_append(message, text, text_fit_words(text, length, KEPT_AT_EACH_END));
        gsize dropped = text_fit_last_words(text, length, KEPT_AT_EACH_END);
        text += dropped;
        length -= dropped;
    }
    g_string_append_len(message, text, (gssize)length);
    if (message->len > LONGEST) {
        gsize head = text_fit_words(message->str, message->len, KEPT_AT_EACH_END);
        gsize tail = text_fit_last_words(message->str, message->len, KEPT_AT_EACH_END);
        g_string_erase(message, (gssize)head, (gssize)(tail - head));
    }
}
