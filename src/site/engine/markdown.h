#pragma once

#include <glib.h>

/* HTML that is safe to put in a page below a heading of level `level`, to be freed with free().
 * Raw HTML becomes text, only http and https URLs become links, and an image becomes a link to it.
 */
char *markdown_to_html(const char *text, int level);
