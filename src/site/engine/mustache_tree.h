/* A parsed template, between the parser and the renderer. */
#pragma once

#include "site/engine/mustache.h"

/* How deep sections may nest in a template, and sections and partials while it is rendered. */
enum { MUSTACHE_DEPTH_LIMIT = 100 };

typedef enum { TAG_TEXT, TAG_ESCAPED, TAG_RAW, TAG_SECTION, TAG_INVERTED, TAG_PARTIAL } TagKind;

typedef struct {
    TagKind kind;
    const char *text; /* the text itself, the tag's name, or the indentation of a partial */
    gsize length;
    GStrv path;            /* the name's dotted parts; none for "." */
    guint inner;           /* how many of the tags after a section are inside it */
    const GArray *partial; /* Tag */
} Tag;

struct Mustache {
    GHashTable *templates; /* name to GArray of Tag; empty for a partial that nothing defines */
    GHashTable *defined;   /* the set of their names that were added */
    GStringChunk *text;
};
