/* Hides secrets in text. */
#pragma once

#include "model/secrets/known.h"
#include "model/settings.h"

/* Immutable, so threads may share one. */
typedef struct Redactor Redactor;

/* The built-in patterns and the user's. Fails, naming it, on a pattern that does not compile. */
Redactor *redactor_new(const Settings *settings, GError **error);
void redactor_free(Redactor *redactor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Redactor, redactor_free)

/* A new string with "***" for each secret, or NULL where `text` holds none. Applying it to its own
 * result changes nothing. */
char *redactor_apply(const Redactor *redactor, const char *text);

/* The same for the name of a test, a job or a file. A plain word there is no secret, and a secret
 * becomes "***~" and a tag of its own, so that names which differ only in it stay distinct. */
char *redactor_apply_to_name(const Redactor *redactor, const char *name);

/* Either of the two, for values that are known to be secrets wherever they stand. */
char *redact_known(const KnownSecrets *known, const char *text, gboolean is_name);

/* Whether the value of a variable of this name is a secret, whatever it looks like. */
gboolean redactor_is_secret_name(const Redactor *redactor, const char *name);

/* Changes whenever the patterns do, which tells a history to clean what it already holds. */
guint64 redactor_fingerprint(const Redactor *redactor);
