/* The failing step's log of each recent failed job, which users can read, and newer readers too. */
#pragma once

#include "model/history.h"
#include "model/redact.h"
#include "model/settings.h"
#include "store/store.h"

/* Cleans and stores the log of a record. */
void kept_logs_add(Store *store, const Redactor *redactor, gint64 record_id, const char *log);

/* A new string; NULL if the record has none. */
char *kept_logs_read(Store *store, gint64 record_id);

/* Passes each log from this record on to `edit`, which returns a new text, or NULL to leave it. */
void kept_logs_rewrite(Store *store, gint64 first_record_id,
                       char *(*edit)(const char *text, gpointer data), gpointer data);

/* Deletes all but the logs of failed jobs within the window, and those too if none are wanted. */
void kept_logs_expire(Store *store, const History *history, const Settings *settings);

/* Gives the connection the function that the view `kept_logs` calls. */
void kept_logs_register(Store *store);
