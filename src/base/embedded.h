/* Files compiled into the program: those that a meson.build adds to `embedded`. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name; /* from the project's root, such as "static/site.css" */
    const char *text; /* with a NUL after its end */
    gsize length;
} EmbeddedFile;

/* Sorted by name; the last entry has none. */
extern const EmbeddedFile embedded_files[];

const EmbeddedFile *embedded_find(const char *name);
