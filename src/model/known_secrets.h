/* Values that one place shows to be secrets, and that other places repeat with nothing to tell them
 * by: "export TOKEN=X", and later "the server rejected X". */
#pragma once

#include "base/pattern.h"

/* The values in a file's raw text that are worth looking for elsewhere, each also as a URL and
 * base64 would spell it. The array owns them. NULL if there is none. */
GPtrArray *secrets_spot(const char *text, gsize length);

/* Finds a value again without holding it. Only that of a generated value is safe to keep, since a
 * password that a person chose could be guessed from it. */
typedef struct {
    gint64 digest; /* from secret_digest */
    gint64 sieve;  /* a few bits of its start, which spare most places the digest */
    gint64 length;
} SecretTrace;

/* 63 bits of its SHA-256. */
gint64 secret_digest(Capture value);

/* `value` is from secrets_spot. */
SecretTrace secret_trace(const char *value);

typedef struct KnownSecrets KnownSecrets;

KnownSecrets *known_secrets_new(void);
void known_secrets_free(KnownSecrets *known);
void known_secrets_add(KnownSecrets *known, SecretTrace trace);

/* Moves `found` on to the next known value that starts at or after its end. */
gboolean known_secrets_next(const KnownSecrets *known, Capture text, Capture *found);
