#include "readers/message.h"

#include "model/document.h"

/* More than is stored, so that a secret near the stored part is still seen whole. */
enum { KEPT_AT_EACH_END = 2 * MESSAGE_LIMIT, LONGEST = 4 * KEPT_AT_EACH_END };

void message_append(GString *message, const char *text, gsize length)
{
    if (length > LONGEST) {
        message_append(message, text, KEPT_AT_EACH_END);
        text += length - KEPT_AT_EACH_END;
        length = KEPT_AT_EACH_END;
    }
    g_string_append_len(message, text, (gssize)length);
    if (message->len > LONGEST)
        g_string_erase(message, KEPT_AT_EACH_END, (gssize)message->len - 2 * KEPT_AT_EACH_END);
}
