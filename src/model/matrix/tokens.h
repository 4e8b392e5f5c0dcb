/* Splits one job name into the words that name the job and the values that may be its axes. */
#pragma once

#include "model/matrix/lexicon.h"

#define LEVEL_GAP " / " /* between a calling workflow and the job that it calls */
#define CUT_MARK "..."  /* ends a name that the service cut */

typedef enum {
    TOKEN_WORD,
    TOKEN_VALUE,   /* among the words; an axis only if the siblings' names differ in it */
    TOKEN_ITEM,    /* in brackets */
    TOKEN_UNKNOWN, /* an expression that was never expanded */
} TokenRole;

typedef struct {
    const char *text;
    const char *gap; /* what stands before it, less a list's brackets; "" for the first */
    TokenRole role;
    AxisKind kind;
    gboolean starts_level;
    gboolean starts_list;
    gboolean is_free; /* a value by its place, so that its siblings may have any word here */
    gboolean is_cut;
    gboolean is_dropped; /* it is no part of the family's name */
} Token;

/* Whether "deploy-web" is one word or two. */
typedef enum { HYPHENS_JOIN, HYPHENS_SPLIT } Hyphens;

/* Returns Token, whose text is interned in `text`, so that equal texts have one address. Opaque ids
 * are left out. A name beyond all reason is one word. */
GArray *tokens_split(const char *series, Hyphens hyphens, GStringChunk *text);

/* Whether the word before the value at `index` says what that value is. */
gboolean tokens_has_label(const GArray *tokens, guint index);

/* Appends the tokens that are not dropped. */
void tokens_join(const GArray *tokens, GString *out);

static inline Token *token_at(const GArray *tokens, guint index)
{
    return &g_array_index(tokens, Token, index);
}
