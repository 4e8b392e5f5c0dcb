/* Writes a comparison of two runs for people or programs. Whatever the logs held, the output
 * carries no terminal codes, no commands to a CI service, and no mentions. */
#pragma once

#include "findings/compare.h"
#include "model/figures.h"

typedef struct {
    const Findings *findings;
    const Comparison *comparison;
    guint limit;         /* of entries in a section of text or Markdown */
    const GArray *moves; /* FigureMove */
} Digest;

typedef enum { PROSE_TEXT, PROSE_MARKDOWN } Prose;

void digest_write_prose(GString *out, const Digest *digest, Prose prose);
void digest_write_json(GString *out, const Digest *digest);
