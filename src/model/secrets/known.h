/* Values that one place shows to be secrets, and that other places repeat with nothing to tell them
 * by: "export TOKEN=X", and later "the server rejected X". */
#pragma once

#include "base/pattern.h"

/* Finds a value again without holding it. */
typedef struct {
    gint64 digest; /* from secret_digest */
    gint64 sieve;  /* a few bits of its start, which spare most places the digest */
    gint64 length;
    gboolean is_guessable; /* a person may have chosen it, so even its digest must not be kept */
} SecretTrace;

/* The values in one file that are worth looking for elsewhere. It starts as zeros. */
typedef struct {
    GHashTable *values;
} SpottedSecrets;

/* Adds those in a part of the file's raw text. */
void secrets_spot(SpottedSecrets *all, Span part);

/* Empties `all`, and gives the SecretTrace of each value, also as a URL and base64 would spell
 * it. NULL if there is none. */
GArray *secrets_trace(SpottedSecrets *all);

/* 63 bits of its SHA-256. */
gint64 secret_digest(Span value);

typedef struct KnownSecrets KnownSecrets;

/* `traces` holds SecretTrace, or is NULL. */
KnownSecrets *known_secrets_new(const GArray *traces);
void known_secrets_free(KnownSecrets *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KnownSecrets, known_secrets_free)

/* Moves `found` on to the next known value that starts at or after its end. */
gboolean known_secrets_next(const KnownSecrets *known, Span text, Span *found);
