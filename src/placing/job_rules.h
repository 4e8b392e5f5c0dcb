/* The rules by which a claim finds its job, for jobs.c. Each returns the job, which it may have
 * just added, or NULL if it does not apply. */
#pragma once

#include "placing/roster.h"

typedef struct {
    Roster *roster;
    gboolean is_closed; /* a service listed the jobs */
    PlacedJob *loose;   /* of the reports that lie in no job's folder */
    GHashTable *owners; /* a folder's name, to the job of the files in it; to NULL if they differ */
} JobFinder;

/* known_jobs.c: the jobs that a service, a file or an option names. */
PlacedJob *job_by_stated_id(JobFinder *finder, Claim *claim);
PlacedJob *job_by_id_in_path(JobFinder *finder, Claim *claim);
PlacedJob *job_by_stated_name(JobFinder *finder, Claim *claim);
PlacedJob *job_by_description(JobFinder *finder, Claim *claim);
PlacedJob *job_by_owner(JobFinder *finder, Claim *claim);
PlacedJob *job_by_fitting_name(JobFinder *finder, Claim *claim);
PlacedJob *job_by_elimination(JobFinder *finder, Claim *claim);

/* Makes job_by_owner give `job` for the other files in the claim's folder. */
void job_note_owner(JobFinder *finder, const Claim *claim, PlacedJob *job);

/* Two whole logs are two jobs, although one name fits both. */
PlacedJob *job_unless_excluded(PlacedJob *job, const Claim *claim);

/* path_jobs.c: the jobs that only folders and files show. */
PlacedJob *job_by_folder(JobFinder *finder, Claim *claim);
PlacedJob *job_by_loose_log(JobFinder *finder, Claim *claim);
PlacedJob *job_by_loose_report(JobFinder *finder, Claim *claim);
PlacedJob *job_by_quiet_folder(JobFinder *finder, Claim *claim);
PlacedJob *job_by_default(JobFinder *finder, Claim *claim);

/* For a claim with figures that no rule has placed. It always gives a job. */
PlacedJob *job_for_stray_figures(JobFinder *finder, const Claim *claim);

/* Names the loose job, once it has all its claims. */
void job_name_loose(PlacedJob *job);
