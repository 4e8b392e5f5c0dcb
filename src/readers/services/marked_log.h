/* The ##[error] and ##[warning] marks that GitHub Actions took over from Azure Pipelines. */
#pragma once

#include "readers/services/log.h"

/* The annotation that is being read, which may go on over several lines. Starts as zeros. */
typedef struct {
    GString *message;
    Level level;
} MarkedMessage;

/* If `text` bears the mark of an annotation, starts one, passes the line on as output and returns
 * what follows the mark. */
const char *marked_message_begin(MarkedMessage *marked, Log *log, const char *text, gsize length);

/* A line that has no timestamp, and so belongs to the one before. */
void marked_message_continue(MarkedMessage *marked, const char *text, gsize length);

/* Adds the annotation, if one has begun. Call it before each new line and at the end. */
void marked_message_end(MarkedMessage *marked, Log *log);
