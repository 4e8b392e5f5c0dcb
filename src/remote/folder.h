/* The logs folder, as `fetch` lays it out:
 *
 *   WORKFLOW/RUNID-ATTEMPT/run.json, jobs.json
 *                          JOB~JOBID/job.log.gz, and what else the service has of the job
 *                          artifacts/NAME.zip
 *   pulls/NUMBER.json
 *
 * An attempt gathers in .fetch/, which ingest passes over, and is then moved into place. Until then
 * its place holds run.json alone: the outcome is known, and nothing looks whole that is not. */
#pragma once

#include "remote/json.h"

#define JOBS_FILE "jobs.json"
#define LOG_FILE "job.log.gz"

typedef struct Folder Folder;

/* Where an attempt belongs. */
typedef struct {
    const char *workflow;
    gint64 run;
    gint64 attempt; /* 0 where there are none, and `run` is a number within the workflow */
} Slot;

/* Makes it if need be, and locks it against another fetch. */
Folder *folder_open(const char *path, GError **error);
void folder_close(Folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_close)

/* Whether the attempt was there, whole, when the folder was opened. */
gboolean folder_has_attempt(const Folder *folder, Slot slot);

/* Counts an attempt as there, by the path that its jobs.json once had. */
void folder_remember_attempt(Folder *folder, const char *jobs_path);

/* Likewise, unless the attempt is to be fetched again. */
void folder_remember_unless_wanted(Folder *folder, const char *jobs_path);

/* Notes whether the attempt that held the file at `path` is to be fetched again. */
void folder_want_again(Folder *folder, const char *path, gboolean wanted);
gboolean folder_wants_again(const Folder *folder, Slot slot);

/* The run.json that lies in the attempt's place, or NULL. */
json_object *folder_read_run(const Folder *folder, Slot slot);

/* Writes that file. */
gboolean folder_announce(const Folder *folder, Slot slot, json_object *run, GError **error);

/* The folder in which the attempt gathers, and its place. Either may hold files already. */
char *folder_staging(const Folder *folder, Slot slot);
char *folder_place(const Folder *folder, Slot slot);

/* Moves the attempt into place, with these two as its run.json and jobs.json. */
gboolean folder_finish(const Folder *folder, Slot slot, json_object *run, json_object *jobs,
                       GError **error);

/* One visible file name, whatever `name` holds, that Windows too accepts. */
char *folder_safe_name(const char *name);

/* Paths within an attempt's folder. Where names collide, `id` is not 0 and tells them apart. */
char *folder_job_file(const char *attempt, json_object *job, const char *file);
char *folder_artifact_file(const char *attempt, const char *name, gint64 id);

/* Where the pull request is or belongs. Projects that share the folder keep separate files. */
char *folder_pull_file(const Folder *folder, json_object *pull);
