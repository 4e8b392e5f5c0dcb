/* The formats that a project describes in its cidash.ini. Threads may share them. */
#pragma once

#include <glib.h>

typedef struct Formats Formats;

enum { MOST_OWN_CONSOLES = 16 };

/* Compiles the descriptions, and keeps a reference to them. A mistake fails with its file and line.
 */
Formats *formats_new(GPtrArray *descriptions, GError **error);
void formats_free(Formats *formats);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Formats, formats_free)

/* Each is a Grammar. */
const GPtrArray *formats_consoles(const Formats *formats);

/* Each is a ReportFormat. NULL if `formats` is. */
const GPtrArray *formats_reports(const Formats *formats);

/* Changes whenever a description does, but not for comments or other settings. 0 for NULL. */
gint64 formats_fingerprint(const Formats *formats);
