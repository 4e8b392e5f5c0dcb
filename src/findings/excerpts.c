#include "findings/excerpts.h"

#include "store/history.h"

static gboolean is_noise(const GArray *noise, guint32 key)
{
    for (guint i = 0; i < noise->len; i++)
        if (g_array_index(noise, guint32, i) == key)
            return TRUE;
    return FALSE;
}

static const char *better_excerpt(const History *history, const Job *job, const GArray *noise)
{
    g_autoptr(GArray) excerpts = history_read_excerpts(history, job);
    for (guint i = 0; i < excerpts->len; i++) {
        const Excerpt *excerpt = &g_array_index(excerpts, Excerpt, i);
        if (!is_noise(noise, excerpt->key))
            return i ? excerpt->text : NULL;
    }
    return NULL;
}

/* Only a pass that a failure follows has its noise read, and only once. */
static void choose_in_series(const History *history, const Series *series, const char **chosen)
{
    const Job *unread_pass = NULL;
    g_autoptr(GArray) noise = NULL;
    for (guint i = 0; i < series->jobs->len; i++) {
        const Job *job = series->jobs->pdata[i];
        if (job->facts.status == STATUS_SUCCESS)
            unread_pass = job;
        if (!status_is_failure(job->facts.status))
            continue;
        if (unread_pass) {
            g_clear_pointer(&noise, g_array_unref);
            noise = history_read_noise(history, g_steal_pointer(&unread_pass));
        }
        if (noise && noise->len)
            chosen[job->index] = better_excerpt(history, job, noise);
    }
}

const char **excerpts_choose(const History *history)
{
    const char **chosen = g_new0(const char *, history->jobs->len);
    for (guint i = 0; i < history->series->len; i++)
        choose_in_series(history, history->series->pdata[i], chosen);
    return chosen;
}
