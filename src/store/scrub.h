/* Hides secrets in what a history already holds: those that new rules find, and those that another
 * file has shown to be secrets. */
#pragma once

#include "model/document.h"
#include "model/redact.h"
#include "store/store.h"

/* Does nothing if the rules are those of the last call. */
void store_scrub(Store *store, const Redactor *redactor);

/* Follows one command that writes files, and at its end hides the secrets that any of them showed
 * in all of them. Of a generated value the history keeps a trace, so that it is also hidden in the
 * files of earlier and later commands. */
typedef struct Scrubber Scrubber;

Scrubber *scrubber_new(Store *store);
void scrubber_free(Scrubber *scrubber);

/* `traces` holds SecretTrace, or is NULL. */
void scrubber_note(Scrubber *scrubber, const GArray *traces);

/* Notes the traces that another history keeps. */
void scrubber_merge(Scrubber *scrubber, Store *other);

/* Call it after the last file, and before the transaction is committed. */
void scrubber_finish(Scrubber *scrubber);
