/* SVG badges: for the default branch as a whole, for flaky tests, and for each workflow and branch.
 */
#include "findings/findings.h"
#include "site/pages/pages.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

enum { LABEL_SHOWN = 40, SLUG_LENGTH = 40, LETTER_WIDTH = 7, PADDING = 6 };

static void put_badge(Data *data, const char *label, const char *value, State state)
{
    label = clip(data->arena, label, LABEL_SHOWN);
    gint64 left = g_utf8_strlen(label, -1) * LETTER_WIDTH + 2 * PADDING;
    gint64 right = g_utf8_strlen(value, -1) * LETTER_WIDTH + 2 * PADDING;
    data_text(data, "label", label);
    data_text(data, "value", value);
    data_flag(data_map(data, "is"), state_key(state), TRUE);
    data_integer(data, "left", left);
    data_integer(data, "right", right);
    data_integer(data, "width", left + right);
    data_integer(data, "label_x", left / 2);
    data_integer(data, "value_x", left + right / 2);
}

static void put_state_badge(Data *data, const char *label, State state)
{
    put_badge(data, label,
              state_is_failure(state) ? "failing"
              : state == STATE_PASSED ? "passing"
                                      : state_key(state),
              state);
}

static void fill_status(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    const Branches *branches = page->site->findings->branches;
    put_state_badge(data, branches->name ? branches->name : "CI",
                    state_of_status(branches->standing.status));
}

static void fill_flaky(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    guint count = page->site->findings->flakes->len;
    put_badge(data, "flaky", count_text(page->arena, count), count ? STATE_RETRIED : STATE_UNKNOWN);
}

static void fill_workflow(Page *page, Data *data, gconstpointer workflow)
{
    put_state_badge(data, workflow_name(workflow),
                    state_of_status(findings_state(page->site->findings, workflow)->status));
}

static void fill_branch(Page *page, Data *data, gconstpointer subject)
{
    const Branch *branch = subject;
    gboolean names_project =
        branch->is_default && branch->project->name && page->site->history->projects->len > 1;
    put_state_badge(data,
                    names_project  ? branch->project->name
                    : branch->name ? branch->name
                                   : "CI",
                    state_of_status(branch->standing.status));
}

static const char *make_path(Arena *arena, const char *start, const char *name, gint64 id)
{
    g_autoptr(GString) slug = g_string_new(NULL);
    for (const char *at = name; *at && slug->len < SLUG_LENGTH; at++)
        if (g_ascii_isalnum(*at))
            g_string_append_printf(slug, "%c%s", g_ascii_tolower(*at),
                                   g_ascii_isalnum(at[1]) ? "" : "-");
    return arena_join(arena, start, slug->str, id_text(arena, id), ".svg", NULL);
}

const char *badge_path(Arena *arena, const Workflow *workflow)
{
    return make_path(arena, "badges/", workflow_name(workflow), workflow->id);
}

const char *branch_badge_path(Arena *arena, const Branch *branch)
{
    return make_path(arena, "badges/branch-", branch->name ? branch->name : "", branch->id);
}

void plan_badges(Site *site)
{
    static const PageKind status = {"badge.svg", NULL, fill_status};
    static const PageKind flaky = {"badge.svg", NULL, fill_flaky};
    static const PageKind own = {"badge.svg", NULL, fill_workflow};
    static const PageKind of_branch = {"badge.svg", NULL, fill_branch};
    site_add_file(site, &status, "badges/status.svg", NULL);
    site_add_file(site, &flaky, "badges/flaky.svg", NULL);
    for (guint i = 0; i < site->history->workflows->len; i++) {
        const Workflow *workflow = site->history->workflows->pdata[i];
        if (site_page_of(site, workflow))
            site_add_file(site, &own, badge_path(site->arena, workflow), workflow);
    }
    for (guint i = 0; i < site->findings->branches->all->len; i++) {
        const Branch *branch = site->findings->branches->all->pdata[i];
        if (site_page_of(site, branch))
            site_add_file(site, &of_branch, branch_badge_path(site->arena, branch), branch);
    }
}
