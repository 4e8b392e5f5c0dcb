/* Owners, suspects and waivers, as the pages that share them show them. Each value is null or empty
 * where there is nothing to say. */
#pragma once

#include "model/triage.h"
#include "site/plan.h"

const Data *link_owner(const Page *page, const Owner *owner);

/* `owners`, for parts/owners.html. It frees the array. */
void put_owners(const Page *page, Data *data, GPtrArray *owners);

/* A test's `owners`, and its `file` as {name, url}. */
void put_test_home(const Page *page, Data *data, const Project *project, guint32 test);

/* `suspect`, for parts/suspect.html: the likeliest commit of an Incident or a TimingChange. */
void put_prime_suspect(const Page *page, Data *data, gconstpointer subject);

/* `inquiry`, for parts/suspects.html. */
void put_inquiry(const Page *page, Data *data, const Incident *incident);

/* `mentions`: links to the files that the failure names, as they were in its run. */
void put_mentions(const Page *page, Data *data, const Failure *failure);

/* `waiver`: {until, is_active}, as of the newest run. */
void put_waiver(const Page *page, Data *data, const KnownIssue *issue);

/* `waivers`, for parts/waivers.html: the active ones, and then the expired. */
void put_waivers(const Page *page, Data *data);
