/* What a failure says, and what helps to look into it. */
#pragma once

#include "model/findings.h"
#include "site/plan.h"

/* The line that best says what went wrong, or NULL. */
const char *headline_of(const Page *page, const Failure *failure);

/* `message`: the test's, or the excerpt of a job in which no test failed; and its `headline`.
 * `focus`, for parts/message-text.html, divides the message at the headline, if that is in it. */
void put_message(const Page *page, Data *data, const Failure *failure);

/* `reproduce`, `log` and `attachments`, for parts/evidence.html. */
void put_evidence(const Page *page, Data *data, const Failure *failure);

/* Frees the command, and puts null for one too long to show, since part of it would mislead. */
void put_command(Data *data, const char *key, char *command);

/* The excerpt that best says why the job failed, or NULL. */
const char *job_excerpt(const Site *site, const Job *job);

/* The name of the first step that failed, or NULL. */
const char *job_failed_step(const Site *site, const Job *job);
