/* Finds the figures that benchmark tools print, in the lines of any log. */
#pragma once

#include "model/document.h"

typedef struct Printed Printed;

Printed *printed_new(Document *document, Record *record);
void printed_free(Printed *printed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Printed, printed_free)

/* One line, less the service's prefix. It ends in a NUL, and is not kept. */
void printed_line(Printed *printed, const char *text, gsize length);

/* Must follow the last line. */
void printed_finish(Printed *printed);
