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

/* {test, of_job, job, headline, kind, issue} */
Data *failure_new(const Page *page, const Failure *failure);

/* `failures`: the last of `count`, newest first. */
void put_failures(const Page *page, Data *data, const Failure *const *failures, guint count,
                  guint limit);

void put_period(const Page *page, Data *data, const Period *period);
void put_issue(const Page *page, Data *data, const KnownIssue *issue, gboolean with_body);
void put_environment_changes(const Page *page, Data *data, const GArray *changes);

/* `whose`: {own, blameless, ...}, whether a pull request is to blame for a run's failures. */
void put_blame(const Page *page, Data *data, const Comparison *comparison);

/* `outages`: the last of the array's Outage, newest first. */
void put_outage_list(const Page *page, Data *data, const GPtrArray *outages, guint limit);
