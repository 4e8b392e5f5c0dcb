/* The logs folder, as `fetch` lays it out:
 *
 *   WORKFLOW/RUNID-ATTEMPT/run.json, jobs.json
 *                          JOB~JOBID/job.log.gz, annotations.json
 *                          artifacts/NAME.zip
 *   pulls/NUMBER.json
 *
 * An attempt gathers in .fetch/, which ingest passes over, and is then moved into place. Until then
 * its place holds run.json alone: the outcome is known, and nothing looks whole that is not. */
#pragma once

#include "readers/json.h"

#define JOBS_FILE "jobs.json"

typedef struct Folder Folder;

/* Makes it if need be, and locks it against another fetch. */
Folder *folder_open(const char *path, GError **error);
void folder_close(Folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_close)

/* Whether the attempt was there, whole, when the folder was opened. */
gboolean folder_has_attempt(const Folder *folder, gint64 run_id, gint64 attempt);

/* Counts an attempt as there, by the path that its jobs.json once had. */
void folder_remember_attempt(Folder *folder, const char *jobs_path);

/* Notes whether the attempt that held the file at `path` is to be fetched again. */
void folder_want_again(Folder *folder, const char *path, gboolean wanted);
gboolean folder_wants_again(const Folder *folder, gint64 run_id, gint64 attempt);

/* Writes the run.json of the attempt that `run` describes. */
gboolean folder_announce(const Folder *folder, json_object *run, GError **error);

/* Announces the attempt, and gives the folder in which it gathers. That may hold files already. */
char *folder_begin(const Folder *folder, json_object *run, GError **error);

/* Moves the attempt into place, with this array of jobs. */
gboolean folder_finish(const Folder *folder, json_object *run, json_object *jobs, GError **error);

/* Paths within an attempt's folder. Where names collide, `id` is not 0 and tells them apart. */
char *folder_job_file(const char *attempt, json_object *job, const char *file);
char *folder_artifact_file(const char *attempt, const char *name, gint64 id);

/* Where the pull request is or belongs. Projects that share the folder keep separate files. */
char *folder_pull_file(const Folder *folder, json_object *pull);
