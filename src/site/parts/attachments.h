/* Screenshots and other files that reports name. They cannot be redacted, so they are copied only
 * if the setting `attachments` asks for it. */
#pragma once

#include "site/plan.h"

/* Adds the copies to the plan. Call it once the runs have their pages. */
struct Attachments *attachments_plan(Site *site, const char *const *inputs);
void attachments_free(struct Attachments *attachments);

/* `attachments`: those of the test in the job or, for NO_TEST, of all its tests. */
void put_attachments(const Page *page, Data *data, const Job *job, guint32 test);
