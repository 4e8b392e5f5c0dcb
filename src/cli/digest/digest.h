/* Writes a comparison of two runs for people or programs. Whatever the logs held, the output
 * carries no terminal codes, no commands to a CI service, and no mentions. */
#pragma once

#include "findings/compare.h"
#include "model/figures.h"
#include "model/triage.h"

typedef struct {
    const Findings *findings;
    const Comparison *comparison;
    guint limit;         /* of entries in a section of text or Markdown */
    const GArray *moves; /* FigureMove */
    const Owner *owner;  /* whose part alone is told, or NULL */
} Digest;

/* Something that waits for an owner, apart from this run. */
typedef struct {
    const char *kind; /* broken, flaky, disabled or slower */
    char *subject, *sentence;
} Chore;

/* "none" is the owner of what nobody owns. */
const Owner *digest_find_owner(const Findings *findings, const char *name, GError **error);

/* Each of these returns a new array. */
GPtrArray *digest_owners_of(const Findings *findings, const Difference *difference); /* Owner */
GPtrArray *digest_select(const Digest *digest, const GPtrArray *differences); /* those to tell */
GArray *digest_chores(const Digest *digest); /* Chore; none without an owner */

/* The command that runs a new failure's test again, which the caller frees. NULL for any other
 * difference, and where the runner is unknown. */
char *digest_reproduction(const Findings *findings, const Difference *difference);

typedef enum { PROSE_TEXT, PROSE_MARKDOWN } Prose;

void digest_write_prose(GString *out, const Digest *digest, Prose prose);
void digest_write_json(GString *out, const Digest *digest);
