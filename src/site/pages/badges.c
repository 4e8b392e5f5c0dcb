/* SVG badges: one for the default branch as a whole, one for flaky tests, one for each workflow. */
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

const char *badge_path(Arena *arena, const Workflow *workflow)
{
    g_autoptr(GString) slug = g_string_new(NULL);
    for (const char *at = workflow_name(workflow); *at && slug->len < SLUG_LENGTH; at++)
        if (g_ascii_isalnum(*at))
            g_string_append_printf(slug, "%c%s", g_ascii_tolower(*at),
                                   g_ascii_isalnum(at[1]) ? "" : "-");
    return arena_join(arena, "badges/", slug->str, id_text(arena, workflow->id), ".svg", NULL);
}

void plan_badges(Site *site)
{
    static const PageKind status = {"badge.svg", NULL, fill_status};
    static const PageKind flaky = {"badge.svg", NULL, fill_flaky};
    static const PageKind own = {"badge.svg", NULL, fill_workflow};
    site_add_file(site, &status, "badges/status.svg", NULL);
    site_add_file(site, &flaky, "badges/flaky.svg", NULL);
    for (guint i = 0; i < site->history->workflows->len; i++) {
        const Workflow *workflow = site->history->workflows->pdata[i];
        if (site_page_of(site, workflow))
            site_add_file(site, &own, badge_path(site->arena, workflow), workflow);
    }
}
