/* Makes sloppy XML fit for a strict parser. libxml2's own recovery will not do: after one illegal
 * byte it drops every later "&amp;" and "&lt;". */
#pragma once

#include <glib.h>

/* Takes the place of an ampersand that starts no character reference or predefined entity. */
enum { XML_STRAY_AMPERSAND = 0x7f };

typedef struct {
    gsize length;
    gboolean has_stray_ampersands;
    gboolean has_invalid_utf8;
} Scrubbed;

/* Removes colour codes and the characters that XML forbids, raw or escaped, in place. A NUL must
 * follow `text`, and one follows the result. */
Scrubbed xml_scrub(char *text, gsize length);
