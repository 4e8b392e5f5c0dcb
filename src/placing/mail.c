#include "placing/mail.h"

#include "base/hash.h"

/* Nightly jobs of one commit start within this many seconds of the first. */
enum { NIGHT_LENGTH = 18 * 3600 };

static guint64 commit_key(const Claim *claim)
{
    const RunFacts *said = &claim->record.run;
    const char *workflow = claim->address->given.workflow;
    guint64 key = hash_text(hash_text(0, "label"), workflow ? workflow : said->workflow);
    return hash_text(hash_text(key, "night"), said->commit);
}

static int compare_mails(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Claim *a = *(const Claim *const *)a_pointer;
    const Claim *b = *(const Claim *const *)b_pointer;
    int order = ORDER(commit_key(a), commit_key(b));
    order = order ? order : ORDER(a->record.job.started_at, b->record.job.started_at);
    return order ? order : claim_compare(a_pointer, b_pointer);
}

/* A night is no calendar day: it may span midnight. It also ends where a configuration runs again.
 */
void mail_find_nights(GPtrArray *mails, guint64 *nights)
{
    g_ptr_array_sort(mails, compare_mails);
    g_autoptr(GHashTable) started = g_hash_table_new(g_str_hash, g_str_equal);
    const Claim *first = NULL;
    for (guint i = 0; i < mails->len; i++) {
        Claim *mail = mails->pdata[i];
        JobFacts *job = &mail->record.job;
        const char *name = job->name ? job->name : "";
        const double *earlier = g_hash_table_lookup(started, name);
        if (!first || commit_key(first) != commit_key(mail) ||
            (earlier && *earlier != job->started_at) ||
            job->started_at - first->record.job.started_at > NIGHT_LENGTH) {
            first = mail;
            g_hash_table_remove_all(started);
        }
        g_hash_table_insert(started, (char *)name, &job->started_at);
        nights[i] = hash_number(commit_key(first), (gint64)first->record.job.started_at);
    }
}

static void free_axes(gpointer axes)
{
    if (axes)
        g_array_unref(axes);
}

GPtrArray *mail_find_axes(const GPtrArray *environments)
{
    g_autoptr(GHashTable) first_values = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) differing = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < environments->len; i++) {
        const GArray *environment = environments->pdata[i];
        for (guint j = 0; j < array_length(environment); j++) {
            const EnvironmentEntry *entry = &g_array_index(environment, EnvironmentEntry, j);
            const char *first = entry->key ? g_hash_table_lookup(first_values, entry->key) : NULL;
            if (entry->key && !first)
                g_hash_table_insert(first_values, (char *)entry->key, (char *)entry->value);
            else if (first && !g_str_equal(first, entry->value))
                g_hash_table_add(differing, (char *)entry->key);
        }
    }
    GPtrArray *all_axes = g_ptr_array_new_with_free_func(free_axes);
    for (guint i = 0; i < environments->len; i++) {
        const GArray *environment = environments->pdata[i];
        GArray *axes = environment ? g_array_new(FALSE, FALSE, sizeof(AxisValue)) : NULL;
        g_ptr_array_add(all_axes, axes);
        for (guint j = 0; j < array_length(environment); j++) {
            const EnvironmentEntry *entry = &g_array_index(environment, EnvironmentEntry, j);
            AxisValue axis = {entry->key, entry->value};
            if (entry->key && g_hash_table_contains(differing, entry->key))
                g_array_append_val(axes, axis);
        }
    }
    return all_axes;
}
