/* The failing step's log of each recent failed job, which users can read, and newer readers too. */
#pragma once

#include "model/document.h"
#include "model/history.h"
#include "model/redact.h"
#include "model/settings.h"
#include "store/store.h"

/* Logs on their way in. Cleaning and compressing them costs more than reading them did, and most
 * logs of a long archive are too old to keep, so they wait here until that is known. */
typedef struct LogQueue LogQueue;

LogQueue *log_queue_new(Store *store, const Redactor *redactor, const Settings *settings);
void log_queue_add(LogQueue *queue, gint64 record_id, const Record *record);

/* Stores those that may be wanted. */
void log_queue_flush(LogQueue *queue);
void log_queue_free(LogQueue *queue);

/* A new string; NULL if the record has none. */
char *kept_logs_read(Store *store, gint64 record_id);

/* A new array; NULL if the record has no line filter. */
GByteArray *kept_logs_read_filter(Store *store, gint64 record_id);

/* Passes each log from this record on to `edit`, which returns a new text, or NULL to leave it. */
void kept_logs_rewrite(Store *store, gint64 first_record_id,
                       char *(*edit)(const char *text, gpointer data), gpointer data);

/* Keeps only the logs of failed jobs within the window, and the line filters of each series' latest
 * pass. Keeps neither if `keep_logs` is off. */
void kept_logs_expire(Store *store, const History *history, const Settings *settings);

/* Gives the connection the function that the view `kept_logs` calls. */
void kept_logs_register(Store *store);
