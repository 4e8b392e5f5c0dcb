/* Findings about failures, as the pages that share them show them. */
#pragma once

#include "findings/compare.h"
#include "site/plan.h"

/* {sentence, name, href, open, error, last_good, first_bad, fixed, ...} */
Data *incident_new(const Page *page, const Incident *incident);
const char *incident_name(const Page *page, const Incident *incident);

/* A new array of the incidents on the branch, or for NULL on all default branches. */
GPtrArray *incidents_of(const Findings *findings, const Branch *branch);

/* The open ones come first in any list. */
guint count_open_incidents(const GPtrArray *incidents);

/* Listings. `open` chooses between the open incidents and the others. */
void put_incidents(const Page *page, Data *data, const char *key, const GPtrArray *incidents,
                   gboolean open, guint limit);
void put_flakes(const Page *page, Data *data, const GPtrArray *flakes, guint limit);

/* `loose_failures`: those of the array's Failure that belong to no open incident. */
void put_loose_failures(const Page *page, Data *data, const GPtrArray *open, guint limit);

/* `red_cells`, longest red first, and `loose_failures`: the failures in them that belong to no
 * incident, bundled by error and suite, the newest first. A NULL `branch` is all default ones. */
void put_red_cells(const Page *page, Data *data, const Branch *branch, guint limit);

/* `failures`: the last of `count`, newest first. */
void put_failures(const Page *page, Data *data, const Failure *const *failures, guint count,
                  guint limit);

void put_period(const Page *page, Data *data, const Period *period);
void put_issue(const Page *page, Data *data, const KnownIssue *issue, gboolean with_body);
void put_environment_changes(const Page *page, Data *data, const GArray *changes);

/* The line that best says what went wrong, or NULL. */
const char *headline_of(const Page *page, const Failure *failure);

/* `message`: the test's, or the excerpt of a job in which no test failed; and its `headline`. */
void put_message(const Page *page, Data *data, const Failure *failure);

/* `reproduce`, `log` and `attachments`, for parts/evidence.html. */
void put_evidence(const Page *page, Data *data, const Failure *failure);

/* Frees the command, and puts null for one too long to show, since part of it would mislead. */
void put_command(Data *data, const char *key, char *command);

/* The excerpt that best says why the job failed, or NULL. */
const char *job_excerpt(const Site *site, const Job *job);

/* The name of the first step that failed, or NULL. */
const char *job_failed_step(const Site *site, const Job *job);

/* `whose`: {own, blameless, ...}, whether a pull request is to blame for a run's failures. */
void put_blame(const Page *page, Data *data, const Comparison *comparison);

/* `outages`: the last of the array's Outage, newest first. */
void put_outage_list(const Page *page, Data *data, const GPtrArray *outages, guint limit);
