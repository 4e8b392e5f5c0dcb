/* The summary that Chapel's nightly testing mails for each configuration. */
#pragma once

#include "readers/reader.h"

/* Adds a record for each summary in `text`, a mail's body. `subject` may be NULL. `input` gives the
 * time zone, and whether the end is missing. */
void chapel_mail_read(const Input *input, Document *document, const char *subject, const char *text,
                      gsize length);
