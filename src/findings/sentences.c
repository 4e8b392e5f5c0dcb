#include "findings/sentences.h"

#include "base/dates.h"
#include "base/text.h"
#include "findings/scope.h"
#include "outcomes/run.h"

enum { SHORT_COMMIT = 7, NAMED_JOBS = 3 };

static char *finish(GString *text)
{
    return g_strdelimit(g_string_free(text, FALSE), "\r\n\t", ' ');
}

static void add_count(GString *text, gint64 count, const char *noun)
{
    g_string_append_printf(text, "%" G_GINT64_FORMAT " %s%s", count, noun, text_plural(count));
}

char *sentence_subject(const History *history, guint32 test, const char *family)
{
    if (test == NO_TEST)
        return finish(g_string_new(family && *family ? family : "(unnamed job)"));
    const Test *own = &g_array_index(history->tests, Test, test);
    GString *text = g_string_new(own->suite);
    /* Some reports repeat the suite in the name. */
    const char *rest = text->len ? text_after(own->name, own->suite) : NULL;
    if (rest && !g_ascii_isalnum(*rest) && *rest != '_')
        g_string_truncate(text, 0);
    else if (text->len && *own->name)
        g_string_append(text, strpbrk(own->name, "/ .") ? " :: " : ".");
    g_string_append(text, own->name);
    return finish(text->len ? text : g_string_append(text, "(unnamed test)"));
}

static void add_commit(GString *text, const char *commit)
{
    gboolean is_hash = !commit[strspn(commit, "0123456789abcdef")] && strlen(commit) >= 10;
    g_string_append_len(text, commit, is_hash ? SHORT_COMMIT : -1);
}

char *sentence_commit(const char *commit)
{
    GString *text = g_string_new(NULL);
    add_commit(text, commit);
    return finish(text);
}

static void add_run_name(GString *text, const Run *run)
{
    if (run->facts.number)
        g_string_append_printf(text, "#%" G_GINT64_FORMAT, run->facts.number);
    else if (run->label || run->facts.service_id)
        g_string_append(text, run->label ? run->label : run->facts.service_id);
    else if (!isnan(run->facts.started_at))
        g_string_append_printf(text, "%s", date_format_day(run->facts.started_at).text);
    else if (run->facts.commit)
        add_commit(text, run->facts.commit);
    else
        g_string_append(text, "(unnamed)");
}

char *sentence_run(const Run *run)
{
    GString *text = g_string_new(NULL);
    add_run_name(text, run);
    if (run->facts.attempt > 1)
        g_string_append_printf(text, ", attempt %" G_GINT64_FORMAT, run->facts.attempt);
    return finish(text);
}

/* "1a2b3c4 (2025-03-04)", or "run #12" where there is neither. */
static void add_moment(GString *text, const Run *run)
{
    gsize start = text->len;
    if (run->facts.commit)
        add_commit(text, run->facts.commit);
    else
        add_run_name(g_string_append(text, "run "), run);
    DateText day = date_format_day(run->facts.started_at);
    if (*day.text && !strstr(text->str + start, day.text))
        g_string_append_printf(text, " (%s)", day.text);
}

static void add_scope(GString *text, const char *preposition, const Scope *scope)
{
    g_autofree char *values = scope_text(scope);
    if (values)
        g_string_append_printf(text, " %s %s", preposition, values);
}

static void add_names(GString *text, const GPtrArray *series)
{
    for (guint i = 0; i < series->len; i++)
        g_string_append_printf(text, "%s%s", i ? "; " : "",
                               ((const Series *)series->pdata[i])->name);
}

/* Whether `series` are all the cells that their workflow has on the branch. */
static gboolean is_everywhere(const Branch *branch, const Scope *scope, const GPtrArray *series)
{
    const Workflow *workflow = ((const Series *)series->pdata[0])->workflow;
    return !scope->count && scope->hits == scope->trials &&
           series->len >= branch_workflow(branch, workflow)->cells->len;
}

char *sentence_where(const Branch *branch, const Scope *scope, const GPtrArray *series)
{
    if (is_everywhere(branch, scope, series))
        return NULL;
    char *values = scope_where(scope);
    if (scope->count || (values && series->len > NAMED_JOBS))
        return values;
    g_free(values);
    GString *text = g_string_new(NULL);
    if (series->len <= NAMED_JOBS)
        add_names(text, series);
    else
        g_string_printf(text, "the %u jobs that ran it", series->len);
    return finish(text);
}

static void add_cells(GString *text, const Branch *branch, const Scope *scope,
                      const GPtrArray *series)
{
    g_autofree char *where = sentence_where(branch, scope, series);
    if (where)
        g_string_append_printf(
            text, scope->count && scope->hits == scope->trials ? " on %s" : " in %s", where);
    else if (scope->hits > 1)
        g_string_append_printf(text, scope->hits == 2 ? " in both jobs" : " in all %u jobs",
                               scope->hits);
}

/* What follows the cells of a breakage or an incident. */
static void add_period(GString *text, gboolean is_plural, const Period *span)
{
    if (!span->first_bad->branch->is_default)
        g_string_append_printf(text, " on the branch %s", span->first_bad->branch->name);
    g_string_append(text, span->is_open ? " since " : " from ");
    if (!span->last_good && span->first_bad == span->first_bad->workflow->runs->pdata[0])
        g_string_append(text, span->is_open ? "at least " : "the start, at ");
    else if (!span->last_good)
        g_string_append(text,
                        is_plural ? "their first run there, at " : "its first run there, at ");
    add_moment(text, span->first_bad);
    if (span->fixed)
        add_moment(g_string_append(text, " until "), span->fixed);
    else if (!span->is_open)
        g_string_append(text, is_plural ? " until they were no longer run"
                                        : " until it was no longer run");
}

static const char *failing_verb(const Period *span, gboolean is_plural)
{
    return !span->is_open ? " failed" : is_plural ? " have failed" : " has failed";
}

/* A job's own name is no news. */
static gboolean names_its_cells(const Breakage *breakage, const GPtrArray *series)
{
    if (breakage->test != NO_TEST)
        return FALSE;
    return (breakage->scope.count == 1 &&
            g_strcmp0(breakage->scope.values[0].value, breakage->family) == 0) ||
           (series->len == 1 &&
            g_strcmp0(((const Series *)series->pdata[0])->name, breakage->family) == 0);
}

static char *finish_with_evidence(GString *text, guint failures, guint runs)
{
    add_count(g_string_append(text, ": "), failures, "failure");
    add_count(g_string_append(text, " in "), runs, "run");
    return finish(g_string_append_c(text, '.'));
}

static GString *start_with_subject(const Findings *findings, const Breakage *breakage)
{
    g_autofree char *name = sentence_subject(findings->history, breakage->test, breakage->family);
    return g_string_append(g_string_new(breakage->test == NO_TEST ? "The job " : ""), name);
}

char *sentence_breakage(const Findings *findings, const Breakage *breakage)
{
    GString *text = start_with_subject(findings, breakage);
    g_string_append(text, failing_verb(&breakage->span, FALSE));
    if (!names_its_cells(breakage, breakage->series))
        add_cells(text, breakage->branch, &breakage->scope, breakage->series);
    add_period(text, FALSE, &breakage->span);
    return finish_with_evidence(text, breakage->failures->len, breakage->run_count);
}

char *sentence_incident(const Findings *findings, const Incident *incident)
{
    /* An open incident is told by what still fails. */
    const Breakage *const *breakages = (const Breakage *const *)incident->breakages->pdata;
    guint count = incident->span.is_open ? incident->open_count : incident->breakages->len,
          jobs = 0;
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < count; i++) {
        if (breakages[i]->test == NO_TEST)
            jobs++;
        else
            g_hash_table_add(tests, GUINT_TO_POINTER(breakages[i]->test));
    }
    guint test_count = g_hash_table_size(tests);
    gboolean is_plural = test_count + jobs > 1;
    GString *text = is_plural ? g_string_new(NULL) : start_with_subject(findings, breakages[0]);
    if (is_plural && test_count)
        add_count(text, test_count, "test");
    if (is_plural && jobs)
        add_count(g_string_append(text, text->len ? " and " : ""), jobs, "job");
    g_string_append(text, failing_verb(&incident->span, is_plural));
    if (is_plural || !names_its_cells(breakages[0], incident->series))
        add_cells(text, incident->branch, &incident->scope, incident->series);
    add_period(text, is_plural, &incident->span);
    return finish_with_evidence(text, incident->failure_count, incident->run_count);
}

char *sentence_forecast(double chance_lasting, gboolean is_broken)
{
    if (isnan(chance_lasting))
        return NULL;
    int tenths = (int)round(10 * chance_lasting);
    /* People fix things within three runs, so a low chance cannot promise that a re-run helps. */
    gboolean mostly_lasts = tenths > 5;
    const char *advice =
        is_broken || mostly_lasts ? "A re-run is unlikely to help" : "A re-run may help";
    if (is_broken && !mostly_lasts)
        return g_strdup_printf("%s. Of such failures, %d in 10 are fixed within three runs.",
                               advice, MIN(10 - tenths, 9));
    if (tenths == 0 || tenths == 10)
        return g_strdup_printf("%s: such failures %s last.", advice,
                               tenths ? "nearly always" : "hardly ever");
    return g_strdup_printf("%s: %d in 10 such failures lasted.", advice, tenths);
}

char *sentence_flake(const Flake *flake)
{
    const Scope *scope = &flake->scope;
    GString *text = g_string_new("Fails");
    add_scope(text, "only on", scope);
    g_string_append_printf(text, "%s %u of ", scope->count ? ":" : " in", scope->hits);
    add_count(text, scope->trials, "execution");
    if (scope->count)
        g_string_append_printf(text, ", 0 of %u elsewhere", scope->trials_outside);
    g_string_append_c(text, '.');
    if (flake->retry_passes)
        g_string_append_printf(text, " %u of those passed at a retry.", flake->retry_passes);
    if (flake->rerun_passes)
        g_string_append_printf(text, " %u of those passed in another run of the same commit.",
                               flake->rerun_passes);
    if (flake->trend == FLAKE_WORSE)
        g_string_append(text, " It is getting worse.");
    if (flake->trend == FLAKE_PROBABLY_FIXED) {
        add_count(g_string_append(text, " It is probably fixed: it has been quiet for "),
                  flake->quiet_runs, "run");
        g_string_append_c(text, '.');
    }
    return finish(text);
}

char *sentence_outage(const Outage *outage)
{
    if (outage->kind == OUTAGE_RUNNER_LOST)
        return g_strdup("The runner was lost.");
    return g_strdup_printf(
        "%u tests failed at once, which points to the machine rather than to them.",
        outage->test_count);
}

char *sentence_environment(const EnvironmentChange *change)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %s → %s", change->key, change->before ? change->before : "(not set)",
                    change->after ? change->after : "(not set)");
    if (change->cell_count > 1)
        g_string_append_printf(text, " (%u jobs)", change->cell_count);
    return finish(text);
}

static const char *status_word(Status status)
{
    return (const char *const[]){"Outcome unknown", "Passed",  "Failed",       "Cancelled",
                                 "Timed out",       "Skipped", "Still running"}[status];
}

char *sentence_state(const WorkflowState *state)
{
    if (!state->run)
        return g_strdup("It has not run on the default branch.");
    const Job *since = NULL;
    for (guint i = 0; i < state->cells->len; i++) {
        const Job *red = g_array_index(state->cells, CellState, i).red_since;
        since = red && (!since || red->index < since->index) ? red : since;
    }
    GString *text = g_string_new(NULL);
    if (since) {
        g_string_printf(text, "%u of ", state->red_count);
        add_count(text, state->cells->len, "job");
        g_string_append(text, state->red_count > 1 ? " fail, the first since " : " fails, since ");
    } else {
        g_string_printf(text, "%s at ", status_word(state->status));
    }
    add_moment(text, since ? since->run : state->run);
    g_string_append_c(text, '.');
    if (!since && state->status != STATUS_SUCCESS)
        g_string_append_printf(text, " %s", state->reason);
    return finish(text);
}

/* Starts the next part of a list that follows a colon. */
static GString *next_part(GString *text)
{
    return g_string_append(text, strchr(text->str, ':') ? ", " : ": ");
}

char *sentence_comparison(const Comparison *comparison)
{
    guint marks[MARK_OUTAGE + 1] = {0};
    const GPtrArray *lists[] = {comparison->new_failures, comparison->unresolved};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        for (guint j = 0; j < lists[i]->len; j++)
            marks[((const Difference *)lists[i]->pdata[j])->mark]++;
    GString *text = g_string_new(status_word(comparison->status));
    if (marks[MARK_NEW])
        add_count(next_part(text), marks[MARK_NEW], "new failure");
    else if (comparison->new_failures->len + comparison->unresolved->len)
        g_string_append(next_part(text), "no new failure");
    if (marks[MARK_FLAKY])
        add_count(next_part(text), marks[MARK_FLAKY], "known flake");
    if (marks[MARK_BROKEN])
        g_string_append_printf(next_part(text), "%u already broken", marks[MARK_BROKEN]);
    if (marks[MARK_OUTAGE])
        g_string_append_printf(next_part(text), "%u in an outage", marks[MARK_OUTAGE]);
    guint waived =
        comparison->new_failures->len + comparison->unresolved->len - comparison->unwaived.failures;
    if (waived)
        g_string_append_printf(next_part(text), "%u waived", waived);
    if (comparison->totals.unfinished_jobs) {
        add_count(next_part(text), comparison->totals.unfinished_jobs, "job");
        g_string_append(text, " without an outcome");
    }
    if (comparison->resolved->len)
        g_string_append_printf(next_part(text), "%u resolved", comparison->resolved->len);
    return finish(g_string_append_c(text, '.'));
}

static void add_total(GString *text, gint64 now, gint64 before, gboolean has_before,
                      const char *word, gboolean is_noun)
{
    g_string_append_printf(text, "%s%" G_GINT64_FORMAT " %s%s", text->len ? ", " : "", now, word,
                           is_noun ? text_plural(now) : "");
    if (has_before)
        g_string_append_printf(text, " (%+" G_GINT64_FORMAT ")", now - before);
}

char *sentence_older_jobs(const Comparison *comparison)
{
    GString *text = g_string_new(NULL);
    if (comparison->older_jobs) {
        g_string_append(text, ", and ");
        add_count(text, comparison->older_jobs, "job");
        g_string_append(text,
                        comparison->older_jobs == 1 ? " with an older run" : " with older runs");
    }
    return finish(text);
}

char *sentence_totals(const Comparison *comparison)
{
    const RunTotals *now = &comparison->totals, *before = &comparison->totals_before;
    GString *text = g_string_new(NULL);
    if (now->has_tests) {
        add_total(text, test_counts_total(now->tests), test_counts_total(before->tests),
                  before->has_tests, "test", TRUE);
        add_total(text, now->tests.passed, before->tests.passed, before->has_tests, "passed",
                  FALSE);
        add_total(text, now->tests.failed, before->tests.failed, before->has_tests, "failed",
                  FALSE);
        add_total(text, now->tests.skipped, before->tests.skipped, before->has_tests, "skipped",
                  FALSE);
    }
    add_total(text, now->jobs, before->jobs, comparison->against != NULL, "job", TRUE);
    return finish(text);
}

char *sentence_cells(const Difference *difference)
{
    const GPtrArray *jobs = difference->jobs;
    const Scope *scope = &difference->scope;
    GString *text = g_string_new("in ");
    if (jobs->len > 1 && scope->hits == scope->trials) {
        g_string_append_printf(text, jobs->len == 2 ? "both jobs" : "all %u jobs", jobs->len);
        add_scope(text, "on", scope);
    } else if (jobs->len > NAMED_JOBS) {
        g_string_append_printf(text, "%u of %u jobs", scope->hits, scope->trials);
        add_scope(text, "on", scope);
    } else {
        for (guint i = 0; i < jobs->len; i++) {
            const char *name = ((const Job *)jobs->pdata[i])->facts.name;
            g_string_append_printf(text, "%s%s", i ? "; " : "", name ? name : "an unnamed job");
        }
    }
    return finish(text);
}

char *sentence_mark(const Difference *difference)
{
    if (difference->mark == MARK_OUTAGE)
        return sentence_outage(difference->failure->outage);
    if (difference->mark == MARK_FLAKY)
        return sentence_flake(difference->flake);
    if (!difference->breakage)
        return NULL;
    const Period *span = &difference->breakage->span;
    const Branch *branch = difference->breakage->branch;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Broken on %s ",
                    branch->is_default ? "the default branch" : branch->name);
    g_string_append(text, span->fixed ? "from " : span->last_good ? "since " : "since at least ");
    add_moment(text, span->first_bad);
    if (span->fixed)
        add_moment(g_string_append(text, " until "), span->fixed);
    return finish(g_string_append_c(text, '.'));
}

char *sentence_outlook(const Difference *difference)
{
    return difference->mark == MARK_OUTAGE
               ? NULL
               : sentence_forecast(difference->chance_lasting, difference->breakage != NULL);
}
