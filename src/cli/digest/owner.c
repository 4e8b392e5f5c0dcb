/* `digest --owner`: the part of a digest that is one owner's. */
#include "base/error.h"
#include "cli/digest/digest.h"
#include "findings/findings.h"
#include "findings/sentences.h"
#include "findings/triage/owners.h"

enum { OWNERS_NAMED = 10 };

const Owner *digest_find_owner(const Findings *findings, const char *name, GError **error)
{
    const Triage *triage = findings->triage;
    const Owner *owner = ownership_find(triage->ownership, name);
    if (owner || (triage->owners->len && g_str_equal(name, "none")))
        return owner ? owner : triage->unowned;
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < MIN(triage->owners->len, OWNERS_NAMED); i++)
        g_string_append_printf(known, "%s, ", ((const Owner *)triage->owners->pdata[i])->name);
    if (known->len)
        error_fail(error, "no owner is named \"%s\". Give one such as %sor none.", name,
                   known->str);
    else
        error_fail(error, "nothing has an owner. Run `cidash build` or `cidash ingest` beside a "
                          "CODEOWNERS file, or name its folder with `repository` in cidash.ini.");
    return NULL;
}

GPtrArray *digest_owners_of(const Findings *findings, const Difference *difference)
{
    const Ownership *ownership = findings->triage->ownership;
    const Job *first = difference->jobs->pdata[0];
    if (!difference->failure)
        return owners_of_test(ownership, first->run->workflow->project, difference->test);
    GPtrArray *owners = owners_of_failure(ownership, difference->failure);
    /* A note may name an owner for only some of the jobs. */
    for (guint i = 1; i < difference->jobs->len; i++) {
        const Failure *failure =
            failure_list_find(findings->list, difference->jobs->pdata[i], difference->test);
        g_autoptr(GPtrArray) more = failure ? owners_of_failure(ownership, failure) : NULL;
        for (guint k = 0; more && k < more->len; k++)
            if (!g_ptr_array_find(owners, more->pdata[k], NULL))
                g_ptr_array_add(owners, more->pdata[k]);
    }
    return owners;
}

GPtrArray *digest_select(const Digest *digest, const GPtrArray *differences)
{
    GPtrArray *selected = g_ptr_array_new();
    for (guint i = 0; i < differences->len; i++) {
        const Owner *owner = digest->owner;
        g_autoptr(GPtrArray) owners =
            owner ? digest_owners_of(digest->findings, differences->pdata[i]) : NULL;
        if (!owner || (owner->name ? g_ptr_array_find(owners, owner, NULL) : !owners->len))
            g_ptr_array_add(selected, differences->pdata[i]);
    }
    return selected;
}

static void chore_clear(gpointer chore)
{
    g_free(((Chore *)chore)->subject);
    g_free(((Chore *)chore)->sentence);
}

static void add_chore(GArray *chores, const char *kind, char *subject, char *sentence)
{
    g_array_append_val(chores, ((Chore){kind, subject, sentence}));
}

static void add_timing_chores(GArray *chores, const History *history, const Owner *owner)
{
    for (guint i = 0; i < owner->disabled->len; i++) {
        const DisabledTest *disabled = owner->disabled->pdata[i];
        g_autofree char *run = sentence_run(disabled->first_skipped->run);
        add_chore(chores, "disabled", sentence_subject(history, disabled->test, NULL),
                  g_strdup_printf("Not run since %s.", run));
    }
    for (guint i = 0; i < owner->slower->len; i++) {
        const CellCourse *course = course_leader(owner->slower->pdata[i]);
        g_autofree char *run = sentence_run(course->main->first_after->run);
        add_chore(chores, "slower", sentence_subject(history, course->main->change->test, NULL),
                  g_strdup_printf("From %.1f s to %.1f s, since %s.", course->before, course->after,
                                  run));
    }
}

GArray *digest_chores(const Digest *digest)
{
    GArray *chores = g_array_new(FALSE, FALSE, sizeof(Chore));
    g_array_set_clear_func(chores, chore_clear);
    const History *history = digest->findings->history;
    const Owner *owner = digest->owner;
    if (!owner)
        return chores;
    /* The other sections tell what is broken in this run's workflow. */
    for (guint i = 0; i < owner->incidents->len; i++) {
        const Incident *incident = owner->incidents->pdata[i];
        const Breakage *first = incident->breakages->pdata[0];
        if (incident->span.is_open && first->workflow != digest->comparison->run->workflow)
            add_chore(chores, "broken",
                      g_strdup(first->workflow->name ? first->workflow->name : ""),
                      sentence_incident(digest->findings, incident));
    }
    for (guint i = 0; i < owner->flakes->len; i++) {
        const Flake *flake = owner->flakes->pdata[i];
        add_chore(chores, "flaky", sentence_subject(history, flake->test, flake->family),
                  sentence_flake(flake));
    }
    add_timing_chores(chores, history, owner);
    return chores;
}
