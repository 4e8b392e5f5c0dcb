#include "base/mojibake.h"

#include <string.h>

/* Garbled marks hold letters of two bytes, which neither ASCII nor the marks themselves have. The
 * first of the two starts with the bits 110, and eight bytes are tested at once. */
static gboolean has_two_byte_letter(const char *text, gsize length)
{
    guint64 found = 0;
    guint64 word = 0;
    for (gsize i = 0; length >= sizeof word && i < length; i += sizeof word) {
        memcpy(&word, text + MIN(i, length - sizeof word), sizeof word);
        found |= word & word << 1 & ~(word << 2);
    }
    return (found & (G_MAXUINT64 / 0xff * 0x80)) != 0;
}

static gboolean has_sign(const char *text, gsize length, const char *sign)
{
    const char *found = memmem(text, length, sign, strlen(sign));
    const char *after = found ? found + strlen(sign) : NULL;
    return after && after < text + length && (*after == ' ' || (guchar)*after >= 0x80);
}

char *mojibake_repair(const char *text, gsize length)
{
    /* What each code page makes of the first bytes of "✓" and its like, "×", "﹣" and an emoji. */
    static const struct {
        const char *code_page, *signs[4];
    } pages[] = {{"CP437", {"Γ", "├ù", "∩╣", "≡ƒ"}},
                 {"CP850", {"Ô", "├ù", "´╣", "\u00adƒ"}},
                 {"CP1252", {"â", "Ã—", "ï¹", "ðŸ"}}};
    if (!has_two_byte_letter(text, length))
        return NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(pages); i++) {
        gboolean is_likely = FALSE;
        for (gsize j = 0; j < G_N_ELEMENTS(pages[i].signs); j++)
            is_likely = is_likely || has_sign(text, length, pages[i].signs[j]);
        if (!is_likely)
            continue;
        g_autofree char *bytes =
            g_convert(text, (gssize)length, pages[i].code_page, "UTF-8", NULL, NULL, NULL);
        if (bytes && g_utf8_validate(bytes, -1, NULL))
            return g_steal_pointer(&bytes);
    }
    return NULL;
}
