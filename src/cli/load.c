#include "cli/load.h"

#include "archive/names.h"
#include "archive/walk.h"
#include "base/decode.h"
#include "base/hash.h"
#include "cli/repository.h"
#include "findings/figures/wording.h"
#include "findings/findings.h"
#include "model/clean.h"
#include "store/assemble.h"
#include "store/kept_logs.h"
#include "store/save_findings.h"
#include "store/save_triage.h"
#include "store/scrub.h"

#ifdef __GLIBC__
#include <malloc.h>
#include <stdbool.h>

/* NULL unless the program is linked with mimalloc. */
void mi_collect(bool force) __attribute__((weak));
#endif

/* Placing frees many small blocks, which the history's few large ones cannot use. */
static void release_freed_memory(void)
{
#ifdef __GLIBC__
    if (mi_collect)
        mi_collect(true);
    else
        malloc_trim(0);
#endif
}

/* Notes are the user's current files rather than history: deleting one removes it from the site.
 * Returns the path and the text of each, or NULL if there is no folder of notes. */
static GPtrArray *read_notes(const Invocation *invocation)
{
    const Settings *settings = invocation->settings;
    const char *folders[] = {settings->notes, NULL};
    const char *avoid[] = {NULL};
    g_autoptr(Walk) walk = walk_inputs(folders, &(WalkRules){settings->logs, avoid}, NULL);
    GPtrArray *notes = walk ? g_ptr_array_new_with_free_func(g_free) : NULL;
    for (guint i = 0; walk && i < walk->files->len; i++) {
        const FoundFile *file = &g_array_index(walk->files, FoundFile, i);
        if (file->refusal || !name_has_extension(file->location, "md"))
            continue;
        g_autoptr(GError) error = NULL;
        g_autofree char *text = decode_file(file->location, &error);
        if (!text) {
            invocation_warn(invocation, "%s: %s", file->source.path, error->message);
            continue;
        }
        char *clean = clean_text(invocation->redactor, text, PROSE_LIMIT);
        char *path = clean_text(invocation->redactor, file->source.path, NAME_LIMIT);
        g_ptr_array_add(notes, path ? path : g_strdup(file->source.path));
        g_ptr_array_add(notes, clean ? clean : g_steal_pointer(&text));
    }
    return notes;
}

/* Covers what the derived tables depend on outside the history. The store adds the program, the
 * records and the prunes. It is never 0. */
static gint64 derivation_key(const Settings *settings, const GPtrArray *notes)
{
    guint64 key = (guint64)settings->fingerprint;
    for (guint i = 0; notes && i < notes->len; i++)
        key = hash_text(key, notes->pdata[i]);
    return (gint64)(key | 1);
}

static History *load_with_notes(const Invocation *invocation, Store *store, const GPtrArray *notes,
                                GError **error)
{
    History *history = history_load(store, invocation->settings, error);
    for (guint i = 0; history && notes && i < notes->len; i += 2)
        history_add_note(history, notes->pdata[i], notes->pdata[i + 1]);
    return history;
}

void analysis_clear(Analysis *analysis)
{
    g_clear_pointer(&analysis->findings, findings_free);
    g_clear_pointer(&analysis->history, history_free);
}

static void warn_of_new_units(const Invocation *invocation, const FigureSet *figures)
{
    enum { MOST_WARNINGS = 5 };
    for (guint i = 0; i < MIN(figures->new_units->len, MOST_WARNINGS); i++) {
        g_autofree char *warning = figure_unit_warning(figures->new_units->pdata[i]);
        invocation_warn(invocation, "%s", warning);
    }
}

static void warn_of_notes(const Invocation *invocation, const GPtrArray *issues)
{
    for (guint i = 0; i < issues->len; i++) {
        const KnownIssue *issue = issues->pdata[i];
        if (issue->oddity)
            invocation_warn(invocation, "%s: %s.", issue->path, issue->oddity);
    }
}

static gboolean refresh(const Invocation *invocation, Store *store, const GPtrArray *notes,
                        gboolean wanted, Analysis *analysis, GError **error)
{
    const Settings *settings = invocation->settings;
    store_scrub(store, invocation->redactor);
    gint64 key = derivation_key(settings, notes);
    gboolean current = store_is_current(store, key);
    if (current && !wanted)
        return store_check(store, error);
    invocation_progress(invocation, "Finding what broke, what is flaky and what got slower");
    if (!current && !store_assemble(store, settings, error))
        return FALSE;
    release_freed_memory();
    analysis->history = load_with_notes(invocation, store, notes, error);
    if (!analysis->history)
        return FALSE;
    analysis->findings = findings_compute(analysis->history, settings, FINDINGS_ALL);
    warn_of_notes(invocation, analysis->findings->issues);
    gboolean has_news = FALSE;
    if (!repository_consult(invocation, store, analysis->findings, &has_news, error))
        return FALSE;
    if (!current || has_news)
        store_save_triage(store, analysis->history, analysis->findings->triage);
    if (!current) {
        warn_of_new_units(invocation, analysis->findings->figures);
        kept_logs_expire(store, analysis->history, settings);
        store_save_findings(store, analysis->history, analysis->findings);
        store_mark_current(store, key);
    }
    return store_check(store, error);
}

gboolean load_refresh(const Invocation *invocation, Store *store, gboolean wanted,
                      Analysis *analysis, GError **error)
{
    g_autoptr(GPtrArray) notes = read_notes(invocation);
    return refresh(invocation, store, notes, wanted || repository_is_at_hand(invocation->settings),
                   analysis, error);
}

static gboolean make_current(const Invocation *invocation, Store *store, const GPtrArray *notes,
                             GError **error)
{
    /* With neither settings nor notes here, those that the history was made with stand. */
    const Settings *settings = invocation->settings;
    if (store_is_current(store, settings->from_file || notes ? derivation_key(settings, notes) : 0))
        return TRUE;
    g_auto(Analysis) analysis = {0};
    store_detach(store);
    return refresh(invocation, store, notes, FALSE, &analysis, error);
}

gboolean load_make_current(const Invocation *invocation, Store *store, GError **error)
{
    g_autoptr(GPtrArray) notes = read_notes(invocation);
    return make_current(invocation, store, notes, error);
}

History *load_history(const Invocation *invocation, Store *store, GError **error)
{
    g_autoptr(GPtrArray) notes = read_notes(invocation);
    return make_current(invocation, store, notes, error)
               ? load_with_notes(invocation, store, notes, error)
               : NULL;
}
