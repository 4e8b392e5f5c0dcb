/* history_find_run: the ways in which a user names a run. */
#include "store/history.h"

#include "base/dates.h"
#include "base/error.h"
#include "base/text.h"

typedef enum { BY_ID, BY_SERVICE_ID, BY_LABEL, BY_NUMBER, BY_COMMIT, BY_DAY, WAY_COUNT } Way;

enum { SHORTEST_COMMIT = 7 };

static gboolean is_named(const Run *run, Way way, const char *name, gint64 number)
{
    const RunFacts *facts = &run->facts;
    switch (way) {
    case BY_ID:
        return run->id == number;
    case BY_SERVICE_ID:
        return g_strcmp0(facts->service_id, name) == 0;
    case BY_LABEL:
        return g_strcmp0(run->label, name) == 0;
    case BY_NUMBER:
        return number && facts->number == number;
    case BY_COMMIT:
        return facts->commit && strlen(name) >= SHORTEST_COMMIT && text_after(facts->commit, name);
    default:
        return *name && g_str_equal(date_format_day(facts->started_at).text, name);
    }
}

/* Sets `found` to the first attempts of the runs that fit in the surest way. */
static Way find_runs(const History *history, const char *name, GPtrArray *found)
{
    gint64 number = 0;
    g_ascii_string_to_signed(name + (*name == '#'), 10, 1, G_MAXINT64, &number, NULL);
    for (Way way = *name == '#' ? BY_NUMBER : BY_ID; way < WAY_COUNT; way++) {
        for (guint i = 0; i < history->runs->len; i++) {
            Run *run = history->runs->pdata[i];
            Run *entry = way == BY_ID ? run : run->first_attempt;
            if (is_named(run, way, name, number) &&
                (!found->len || found->pdata[found->len - 1] != entry))
                g_ptr_array_add(found, entry);
        }
        if (found->len)
            return way;
    }
    return WAY_COUNT;
}

static void fail_ambiguous(const char *name, const GPtrArray *found, GError **error)
{
    enum { MOST_LISTED = 5 };
    g_autoptr(GString) choices = g_string_new(NULL);
    for (guint i = found->len - MIN(found->len, MOST_LISTED); i < found->len; i++) {
        const Run *run = found->pdata[i];
        g_string_append_printf(choices, "\n  %" G_GINT64_FORMAT "  %s %s", run->id,
                               run->workflow->name ? run->workflow->name : "",
                               date_format(run->facts.started_at).text);
    }
    error_fail(error, "%u runs fit \"%s\". Name one by its id:%s", found->len, name, choices->str);
}

Run *history_find_run(const History *history, const char *name, GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    Way way = find_runs(history, name, found);
    const char *dash = strrchr(name, '-');
    gint64 attempt = 0;
    if (!found->len && dash &&
        g_ascii_string_to_signed(dash + 1, 10, 1, G_MAXINT64, &attempt, NULL)) {
        g_autofree char *start = g_strndup(name, (gsize)(dash - name));
        way = find_runs(history, start, found);
    }
    if (found->len > 1) {
        fail_ambiguous(name, found, error);
        return NULL;
    }
    Run *run = found->len ? found->pdata[0] : NULL;
    while (run && way != BY_ID &&
           (attempt ? run->facts.attempt != attempt : run->next_attempt != NULL))
        run = run->next_attempt;
    if (!run)
        error_fail(error,
                   "no run is called \"%s\". List them with: cidash query \"SELECT id, workflow, "
                   "number, started_at FROM runs\"",
                   name);
    return run;
}
