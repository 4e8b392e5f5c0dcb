#include "store/save_figures.h"

#include "store/finding_rows.h"
#include "store/scope_json.h"

/* clang-format off */
#define figure_change_COLUMNS(X) \
    X(COUNT, id) X(COUNT, is_drift) X(KEYWORD, project) X(KEYWORD, workflow) X(KEYWORD, branch) \
    X(KEYWORD, suite) X(KEYWORD, name) X(KEYWORD, unit) X(KEYWORD, first_commit) \
    X(KEYWORD, last_commit_before) X(KEYWORD, since) X(KEYWORD, until) X(COUNT, job_id) \
    X(NUMBER, level_before) X(NUMBER, level_after) X(NUMBER, is_worse) X(KEYWORD, confined_to) \
    X(COUNT, cells) X(COUNT, is_current)
FINDING_TABLE(figure_change);
/* clang-format on */

/* A level has been through a logarithm, and 404000 should not come out as 403999.9999999. */
static double tidy(double level)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.10g", level), NULL);
}

static void save_change(Store *store, const FigureChange *change)
{
    const Figure *figure = change->figure;
    const Run *run = change->first_after->run;
    DateText since = date_format(run->facts.started_at);
    DateText until = date_format(change->reached->run->facts.started_at);
    g_autofree char *scope = store_scope_json(&change->reach.scope, change->reach.series);
    Tendency tendency = figure_tendency(&figure->label, change->before, change->after);
    FINDING_INSERT(
        store, figure_change, .id = change->id, .is_drift = change->is_drift,
        .project = figure->project->name, .workflow = run->workflow->name,
        .branch = figure->project->default_branch, .suite = figure->label.suite,
        .name = figure->label.name, .unit = figure->label.unit, .first_commit = run->facts.commit,
        .last_commit_before = change->last_before->run->facts.commit, .since = finding_date(&since),
        .until = finding_date(&until), .job_id = change->first_after->id,
        .level_before = tidy(change->before), .level_after = tidy(change->after),
        .is_worse = tendency == TENDENCY_UNKNOWN ? NAN : (double)(tendency == TENDENCY_WORSE),
        .confined_to = scope, .cells = change->reach.series->len, .is_current = change->is_current);
}

void store_save_figures(Store *store, const FigureSet *set)
{
    sql_script(store, "DELETE FROM figure_change");
    for (guint i = 0; i < set->changes->len; i++)
        save_change(store, set->changes->pdata[i]);
}
