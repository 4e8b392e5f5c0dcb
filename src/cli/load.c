#include "cli/load.h"

#include "archive/names.h"
#include "archive/walk.h"
#include "base/decode.h"
#include "findings/findings.h"
#include "model/clean.h"
#include "store/assemble.h"
#include "store/save_findings.h"
#include "store/scrub.h"

/* Notes are the user's current files rather than history: deleting one removes it from the site. */
static void add_notes(const Invocation *invocation, History *history)
{
    const Settings *settings = invocation->settings;
    const char *folders[] = {settings->notes, NULL};
    const char *avoid[] = {NULL};
    g_autoptr(Walk) walk = walk_inputs(folders, &(WalkRules){settings->logs, avoid}, NULL);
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
        g_autofree char *clean = clean_text(invocation->redactor, text, PROSE_LIMIT);
        g_autofree char *path = clean_text(invocation->redactor, file->source.path, NAME_LIMIT);
        history_add_note(history, path ? path : file->source.path, clean ? clean : text);
    }
}

static History *load_with_notes(const Invocation *invocation, Store *store, GError **error)
{
    History *history = history_load(store, invocation->settings, error);
    if (history)
        add_notes(invocation, history);
    return history;
}

void analysis_clear(Analysis *analysis)
{
    g_clear_pointer(&analysis->findings, findings_free);
    g_clear_pointer(&analysis->history, history_free);
}

gboolean load_refresh(const Invocation *invocation, Store *store, gboolean wanted,
                      Analysis *analysis, GError **error)
{
    const Settings *settings = invocation->settings;
    store_scrub(store, invocation->redactor);
    gboolean current = store_is_current(store, settings->fingerprint);
    if (current && !wanted)
        return store_check(store, error);
    invocation_progress(invocation, "Finding what broke, what is flaky and what got slower");
    if (!current && !store_assemble(store, settings, error))
        return FALSE;
    analysis->history = load_with_notes(invocation, store, error);
    if (!analysis->history)
        return FALSE;
    analysis->findings = findings_compute(analysis->history, settings, FINDINGS_ALL);
    if (!current) {
        store_save_findings(store, analysis->history, analysis->findings);
        store_mark_current(store, settings->fingerprint);
    }
    return store_check(store, error);
}

gboolean load_make_current(const Invocation *invocation, Store *store, GError **error)
{
    /* Without a settings file here, those that the history was made with stand. */
    const Settings *settings = invocation->settings;
    if (store_is_current(store, settings->from_file ? settings->fingerprint : 0))
        return TRUE;
    g_auto(Analysis) analysis = {0};
    store_detach(store);
    return load_refresh(invocation, store, FALSE, &analysis, error);
}

History *load_history(const Invocation *invocation, Store *store, GError **error)
{
    return load_make_current(invocation, store, error) ? load_with_notes(invocation, store, error)
                                                       : NULL;
}
