#include "site/parts/triage.h"

#include "findings/failures/issues.h"
#include "findings/project_links.h"
#include "findings/triage.h"
#include "findings/triage/mentions.h"
#include "findings/triage/owners.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

enum { OWNERS_SHOWN = 8, SUSPECTS_SHOWN = 50, WAIVERS_SHOWN = 200 };

const Data *link_owner(const Page *page, const Owner *owner)
{
    Data *link = data_new_map(page->arena);
    data_text(link, "href", site_page_of(page->site, owner));
    put_clipped(page, link, "name", owner->name ? owner->name : "No owner", NAME_SHOWN);
    return link;
}

void put_owners(const Page *page, Data *data, GPtrArray *owners)
{
    Listing listing = put_listing(page, data, "owners", owners->len, OWNERS_SHOWN);
    for (guint i = 0; i < listing.shown; i++)
        data_child(listing.items, NULL, link_owner(page, owners->pdata[i]));
    g_ptr_array_unref(owners);
}

/* A NULL `project` gives no URL. */
static Data *link_file(const Page *page, const Project *project, const char *commit,
                       const char *path, guint line)
{
    Data *link = data_new_map(page->arena);
    data_copy(link, "name", line ? arena_printf(page->arena, "%s:%u", path, line) : path);
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    const char *anchor = line ? arena_printf(page->arena, "#L%u", line) : "";
    const char *place = arena_join(page->arena, commit_is_hash(commit) ? commit : "HEAD", "/",
                                   escaped, anchor, NULL);
    g_autofree char *url =
        project && !strchr(path, '*') ? project_link(project, "blob", place) : NULL;
    data_copy(link, "url", url);
    return link;
}

void put_test_home(const Page *page, Data *data, const Project *project, guint32 test)
{
    const Triage *triage = page->site->findings->triage;
    const char *file = triage->test_files[test];
    put_owners(page, data, owners_of_test(triage->ownership, project, test));
    data_child(data, "file",
               file ? link_file(page, source_tree_may_have(triage->tree, file) ? project : NULL,
                                NULL, file, 0)
                    : NULL);
}

static Data *suspect_new(const Page *page, const Inquiry *inquiry, const Suspect *suspect)
{
    Data *data = data_new_map(page->arena);
    data_child(data, "commit", link_commit(page, inquiry->project, suspect->commit.sha));
    put_clipped(page, data, "subject", suspect->commit.subject, LINE_SHOWN);
    put_clipped(page, data, "author", suspect->commit.author, NAME_SHOWN);
    put_clipped(page, data, "reason", suspect->reason, NAME_SHOWN);
    data_flag(data, "fits", suspect->fits);
    data_flag(data, "is_prime", suspect == inquiry_prime_suspect(inquiry));
    return data;
}

void put_prime_suspect(const Page *page, Data *data, gconstpointer subject)
{
    const Inquiry *inquiry = triage_inquiry(page->site->findings->triage, subject);
    const Suspect *suspect = inquiry_prime_suspect(inquiry);
    data_child(data, "suspect", suspect ? suspect_new(page, inquiry, suspect) : NULL);
}

void put_inquiry(const Page *page, Data *data, const Incident *incident)
{
    const Inquiry *inquiry = triage_inquiry(page->site->findings->triage, incident);
    if (!inquiry || inquiry->state == RANGE_UNREAD)
        return;
    Data *own = data_map(data, "inquiry");
    put_clipped(page, own, "conclusion", inquiry->conclusion, MESSAGE_SHOWN);
    Listing listing = put_listing(page, own, "suspects", inquiry->suspects->len, SUSPECTS_SHOWN);
    for (guint i = 0; i < listing.shown; i++)
        data_child(listing.items, NULL,
                   suspect_new(page, inquiry, &g_array_index(inquiry->suspects, Suspect, i)));
}

void put_mentions(const Page *page, Data *data, const Failure *failure)
{
    const Findings *findings = page->site->findings;
    const Run *run = failure->job->run;
    const Project *project = run->workflow->project;
    g_autoptr(GArray) mentions = mentions_find(findings, findings->triage->tree, failure);
    Data *links = data_list(data, "mentions");
    for (guint i = 0; project->url && i < mentions->len; i++) {
        const Mention *mention = &g_array_index(mentions, Mention, i);
        /* A stack trace may give a file's name without its folder. */
        if (mention->is_known || (strchr(mention->path, '/') &&
                                  source_tree_may_have(findings->triage->tree, mention->path)))
            data_child(links, NULL,
                       link_file(page, project, run->facts.commit, mention->path, mention->line));
    }
}

static gboolean is_active(const Site *site, const KnownIssue *issue)
{
    const Run *newest = site_newest_run(site);
    return issue_waives_at(issue, newest ? newest->facts.started_at : NAN);
}

void put_waiver(const Page *page, Data *data, const KnownIssue *issue)
{
    Data *waiver = issue->waive_until ? data_new_map(page->arena) : NULL;
    data_child(data, "waiver", waiver);
    if (!waiver)
        return;
    data_text(waiver, "until", issue->waive_until);
    data_flag(waiver, "is_active", is_active(page->site, issue));
}

static int compare_latest_first(gconstpointer a, gconstpointer b)
{
    return strcmp((*(KnownIssue *const *)b)->waive_until, (*(KnownIssue *const *)a)->waive_until);
}

void put_waivers(const Page *page, Data *data)
{
    const Findings *findings = page->site->findings;
    g_autoptr(GPtrArray) issues = g_ptr_array_new();
    for (guint i = 0; i < findings->issues->len; i++)
        if (((const KnownIssue *)findings->issues->pdata[i])->waive_until)
            g_ptr_array_add(issues, findings->issues->pdata[i]);
    g_ptr_array_sort(issues, compare_latest_first);
    Listing listing = put_listing(page, data, "waivers", issues->len, WAIVERS_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const KnownIssue *issue = issues->pdata[i];
        Data *item = data_map(listing.items, NULL);
        put_clipped(page, item, "name", issue->title, NAME_SHOWN);
        put_url(item, "url", issue->url);
        put_waiver(page, item, issue);
        put_owners(page, item, owners_of_note(findings->triage->ownership, issue));
        guint open = 0;
        for (guint k = 0; k < findings->open_failures->len; k++)
            open += issue_fits(issue, findings->list, findings->open_failures->pdata[k]) != FALSE;
        put_count(item, "open_count", open);
    }
}
