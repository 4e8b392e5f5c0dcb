/* Loads the history. Runs and jobs come at once; what hangs on them comes when asked for.
 * All that is returned belongs to the history unless it says otherwise, and any thread may ask.
 * If the database fails meanwhile, answers are empty and store_check reports it. */
#pragma once

#include "model/history.h"
#include "model/settings.h"
#include "store/store.h"

/* `store` must outlive the history. */
History *history_load(Store *store, const Settings *settings, GError **error);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* store_check, for one who has only the history. */
gboolean history_check(const History *history, GError **error);

/* Adds a note that is not stored, in place of a stored one with the same path. */
void history_add_note(History *history, const char *path, const char *text);

/* Finds a run by its id in the views, the service's id, its label, its number (with or without
 * '#') or its commit; the last attempt unless "-ATTEMPT" follows. Fails if none or several fit. */
Run *history_find_run(const History *history, const char *name, GError **error);

/* Decoded once for each job; cheap, since passes are not spelled out. */
const JobResults *history_results(const History *history, const Job *job);

/* The first position of `test` in `list`, or -1. */
gint test_list_find(const TestList *list, guint32 test);

#define DURATION_UNKNOWN G_MAXUINT32

/* Fills `milliseconds`, which has room for the job's TestList, in that list's order.
 * Returns FALSE, leaving it alone, if no test of the job has a duration. Nothing is cached. */
gboolean history_read_durations(const History *history, const Job *job, guint32 *milliseconds);

/* The text of Outcome.message; NULL for 0. */
const char *history_message(const History *history, guint32 message);

/* The message_shape of each message, as guint64 by Outcome.message; 0 where there is none. */
const GArray *history_message_shapes(const History *history);

/* The job's page on its service, or NULL. Few are shown, so `facts.url` of a job is not loaded. */
const char *history_job_url(const History *history, const Job *job);

gboolean history_has_metrics(const History *history);

/* Appends the job's Metric from its files of figures to `written`, and the others to `printed`.
 * Returns how many files they came from. */
guint history_read_metrics(const History *history, const Job *job, GArray *written,
                           GArray *printed);

/* Each of these returns a new array, whose text belongs to the history. */
GArray *history_read_steps(const History *history, const Job *job);           /* Step */
GArray *history_read_annotations(const History *history, const Job *job);     /* Annotation */
GArray *history_read_run_annotations(const History *history, const Run *run); /* those of no job */
GArray *history_read_diagnostics(const History *history, const Job *job);     /* Annotation */
GArray *history_read_environment(const History *history, const Job *job);     /* EnvironmentEntry */
GArray *history_read_excerpts(const History *history, const Job *job);    /* Excerpt, best first */
GArray *history_read_noise(const History *history, const Job *job);       /* guint32 */
GArray *history_read_attachments(const History *history, const Job *job); /* Attachment */

gboolean history_has_kept_log(const History *history, const Job *job);

/* A new string; NULL if none is kept. */
char *history_read_kept_log(const History *history, const Job *job);

/* The series' latest job that passed and left a log, or NULL. Unlike the pass before some failure,
 * it never goes back in time when files arrive late, so only its lines need to be remembered. */
const Job *series_latest_logged_pass(const Series *series);

/* A new array with a GByteArray for each of the job's logs (model/line_filter.h). They are kept
 * only for the series_latest_logged_pass, which may be NULL. */
GPtrArray *history_read_line_filters(const History *history, const Job *job);
