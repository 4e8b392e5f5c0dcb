/* Collects the errors and warnings of gcc, clang, MSVC and rustc, with their file and line. */
#pragma once

#include "base/pattern.h"
#include "model/document.h"

/* Each holds the first few distinct ones. */
typedef struct {
    GArray *errors, *warnings; /* Annotation, which owns its text */
    guint lasting_errors;      /* how many of the errors are from steps that failed */
    GString *heading;          /* rustc's message, whose place is on the next line */
    Level heading_level;
    guint64 heading_number;
} Diagnostics;

void diagnostics_init(Diagnostics *diagnostics);
void diagnostics_clear(Diagnostics *diagnostics);

/* `number` counts the log's lines; those that cannot be diagnostics may be left out. Returns
 * whether the line gives the place of an error that the line before announced. */
gboolean diagnostics_line(Diagnostics *diagnostics, Span body, guint64 number);

/* The errors of a step that passed, such as a configure script's probes, are forgotten. */
void diagnostics_end_step(Diagnostics *diagnostics, gboolean failed);

void diagnostics_add_to(const Diagnostics *diagnostics, Document *document, Record *record);
