#include "placing/plausibility.h"

#include "placing/default_branch.h"

/* With fewer runs or jobs than these, nothing is odd. */
enum { SEVERAL_RUNS = 5, MANY_JOBS = 10 };

void remark_add(GArray *remarks, GStringChunk *text, gboolean is_warning, const char *key,
                const char *value, char *sentence)
{
    g_autofree char *setting = value ? g_strconcat(key, " = ", value, NULL) : NULL;
    Remark remark = {g_string_chunk_insert(text, sentence),
                     setting ? g_string_chunk_insert(text, setting) : NULL, is_warning};
    g_array_append_val(remarks, remark);
    g_free(sentence);
}

static void check_default_branch(const Project *project, const Settings *settings, GArray *remarks,
                                 GStringChunk *text)
{
    const char *likeliest = NULL;
    for (guint i = 0; i < project->runs->len; i++) {
        const RunFacts *facts = &((const Run *)project->runs->pdata[i])->facts;
        if (!facts->branch || run_is_proposal(facts))
            continue;
        if (g_str_equal(facts->branch, project->default_branch))
            return;
        if (!likeliest || default_branch_compare(facts->branch, likeliest, settings) < 0)
            likeliest = facts->branch;
    }
    if (likeliest)
        remark_add(remarks, text, TRUE, "default_branch", likeliest,
                   g_strdup_printf("The default_branch \"%s\" matches no run%s%s.",
                                   project->default_branch, project->name ? " of " : "",
                                   project->name ? project->name : ""));
}

static const char *name_of(const Workflow *workflow)
{
    return workflow->name ? workflow->name : "the unnamed workflow";
}

/* Jobs come back night after night. Names that never do are probably runs, or parts of a job. */
static void check_jobs(const Workflow *workflow, const char *layout, GArray *remarks,
                       GStringChunk *text)
{
    guint once = 0;
    const Series *example = NULL;
    for (guint i = 0; i < workflow->series->len; i++) {
        const Series *series = workflow->series->pdata[i];
        if (series->jobs->len == 1 && !((const Job *)series->jobs->pdata[0])->facts.service_id) {
            once++;
            example = series;
        }
    }
    if (workflow->runs->len < SEVERAL_RUNS || once < MANY_JOBS || 2 * once <= workflow->series->len)
        return;
    g_autoptr(GString) deeper = g_string_new(layout);
    if (!g_string_replace(deeper, "{run}/{job}", "*/{run}", 1))
        g_string_truncate(deeper, 0);
    remark_add(remarks, text, TRUE, "layout", deeper->len ? deeper->str : NULL,
               g_strdup_printf("%u of the %u jobs of %s are in one run only, such as \"%s\". Their "
                               "names may be those of runs.",
                               once, workflow->series->len, name_of(workflow), example->name));
}

static void check_order(const Workflow *workflow, GArray *remarks, GStringChunk *text)
{
    const Run *newest = workflow->runs->pdata[workflow->runs->len - 1];
    if (newest->unordered)
        remark_add(
            remarks, text, TRUE, NULL, NULL,
            g_strdup_printf("Nothing shows which run of %s is the newest, so it is green only "
                            "if all that could be are. A date or a number in each run's name "
                            "would settle that.",
                            name_of(workflow)));
}

void plausibility_check(const History *history, const Settings *settings, const char *layout,
                        GArray *remarks, GStringChunk *text)
{
    for (guint i = 0; settings->default_branch && i < history->projects->len; i++)
        check_default_branch(history->projects->pdata[i], settings, remarks, text);
    for (guint i = 0; i < history->workflows->len; i++) {
        check_jobs(history->workflows->pdata[i], layout, remarks, text);
        check_order(history->workflows->pdata[i], remarks, text);
    }
}
