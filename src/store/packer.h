/* Turns a reader's results into a stored set. */
#pragma once

#include "model/document.h"
#include "model/redact.h"
#include "store/store.h"

/* Remembers the ids of names, messages and whole lists: most jobs repeat those of an earlier one.
 */
typedef struct Packer Packer;

Packer *packer_new(Store *store, const Redactor *redactor);
void packer_free(Packer *packer);

void packer_add(Packer *packer, gint64 record_id, const ResultSet *set);

/* By which the `message` table is searched. */
gint64 packer_hash_message(const char *text);
