#include "remote/json.h"
#include "base/dates.h"
#include "cli/digest/digest.h"
#include "findings/findings.h"
#include "findings/sentences.h"
#include "findings/triage.h"
#include "store/history.h"

static json_object *new_text(const char *text)
{
    return text ? json_object_new_string(text) : NULL;
}

static void set_text(json_object *object, const char *key, const char *text)
{
    json_object_object_add(object, key, new_text(text));
}

/* Takes the text over. */
static void set_sentence(json_object *object, const char *key, char *text)
{
    set_text(object, key, text);
    g_free(text);
}

static void set_number(json_object *object, const char *key, gint64 number, gboolean is_known)
{
    json_object_object_add(object, key, is_known ? json_object_new_int64(number) : NULL);
}

static json_object *add_array(json_object *object, const char *key)
{
    json_object *array = json_object_new_array();
    json_object_object_add(object, key, array);
    return array;
}

static json_object *describe_run(const Run *run)
{
    if (!run)
        return NULL;
    const RunFacts *facts = &run->facts;
    json_object *object = json_object_new_object();
    set_number(object, "id", run->id, TRUE);
    set_sentence(object, "name", sentence_run(run));
    set_text(object, "project", run->workflow->project->name);
    set_text(object, "workflow", run->workflow->name);
    set_number(object, "number", facts->number, facts->number != 0);
    set_number(object, "attempt", facts->attempt, facts->attempt != 0);
    set_text(object, "branch", facts->branch);
    set_text(object, "commit_sha", facts->commit);
    set_number(object, "pull_request", facts->pull_request, facts->pull_request != 0);
    DateText start = date_format(facts->started_at);
    set_text(object, "started_at", *start.text ? start.text : NULL);
    set_text(object, "url", facts->url);
    return object;
}

static json_object *describe_totals(const RunTotals *totals)
{
    json_object *object = json_object_new_object();
    set_number(object, "jobs", totals->jobs, TRUE);
    set_number(object, "failed_jobs", totals->failed_jobs, TRUE);
    set_number(object, "unfinished_jobs", totals->unfinished_jobs, TRUE);
    set_number(object, "tests", test_counts_total(totals->tests), totals->has_tests);
    set_number(object, "passed", totals->tests.passed, totals->has_tests);
    set_number(object, "failed", totals->tests.failed, totals->has_tests);
    set_number(object, "skipped", totals->tests.skipped, totals->has_tests);
    return object;
}

static void describe_failure(json_object *object, const Findings *findings,
                             const Difference *difference)
{
    const Failure *failure = difference->failure;
    const Breakage *breakage = difference->breakage;
    set_text(object, "mark", mark_name(difference->mark));
    set_sentence(object, "reason", sentence_mark(difference));
    double chance = difference->chance_lasting;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    json_object_object_add(
        object, "chance_lasting",
        isnan(chance) ? NULL
                      : json_object_new_double_s(
                            chance, g_ascii_formatd(digits, sizeof digits, "%.3f", chance)));
    set_sentence(object, "message", failure_headline(findings, failure));
    set_number(object, "group_id", failure->group->id, TRUE);
    set_number(object, "incident_id", breakage ? breakage->incident->id : 0, breakage != NULL);
    set_text(object, "compare_url", breakage ? breakage->span.compare_url : NULL);
    set_text(object, "issue", failure->issue ? failure->issue->title : NULL);
    set_text(object, "issue_url", failure->issue ? failure->issue->url : NULL);
    set_text(object, "url", history_job_url(findings->history, failure->job));
    set_text(object, "waived_until", difference->waiver ? difference->waiver->waive_until : NULL);
    const Suspect *suspect =
        breakage ? inquiry_prime_suspect(triage_inquiry(findings->triage, breakage->incident))
                 : NULL;
    set_sentence(object, "reproduce", digest_reproduction(findings, difference));
    set_text(object, "suspect", suspect ? suspect->commit.sha : NULL);
}

static json_object *describe_difference(const Findings *findings, const Difference *difference)
{
    json_object *object = json_object_new_object();
    Test test = test_or_none(findings->history, difference->test);
    set_text(object, "suite", test.suite);
    set_text(object, "name", difference->is_stated ? difference->family : test.name);
    set_text(object, "family", difference->is_stated ? NULL : difference->family);
    json_object *jobs = add_array(object, "jobs"), *scope = add_array(object, "confined_to");
    for (guint i = 0; i < difference->jobs->len; i++)
        json_object_array_add(jobs,
                              new_text(((const Job *)difference->jobs->pdata[i])->facts.name));
    for (guint i = 0; i < difference->scope.count; i++)
        json_object_array_add(scope, new_text(difference->scope.values[i].value));
    json_object *names = add_array(object, "owners");
    g_autoptr(GPtrArray) owners = digest_owners_of(findings, difference);
    for (guint i = 0; i < owners->len; i++)
        json_object_array_add(names, new_text(((const Owner *)owners->pdata[i])->name));
    if (difference->failure)
        describe_failure(object, findings, difference);
    return object;
}

static void add_list(json_object *root, const char *key, const Digest *digest, const GPtrArray *all)
{
    json_object *array = add_array(root, key);
    g_autoptr(GPtrArray) list = digest_select(digest, all);
    for (guint i = 0; i < list->len; i++)
        json_object_array_add(array, describe_difference(digest->findings, list->pdata[i]));
}

static void add_chores(json_object *root, const Digest *digest)
{
    json_object *array = add_array(root, "waiting");
    g_autoptr(GArray) chores = digest_chores(digest);
    for (guint i = 0; i < chores->len; i++) {
        const Chore *chore = &g_array_index(chores, Chore, i);
        json_object *object = json_object_new_object();
        set_text(object, "kind", chore->kind);
        set_text(object, "subject", chore->subject);
        set_text(object, "summary", chore->sentence);
        json_object_array_add(array, object);
    }
}

static void add_environment(json_object *root, const GArray *changes)
{
    json_object *array = add_array(root, "environment");
    for (guint i = 0; i < changes->len; i++) {
        const EnvironmentChange *change = &g_array_index(changes, EnvironmentChange, i);
        json_object *object = json_object_new_object();
        set_text(object, "key", change->key);
        set_text(object, "before", change->before);
        set_text(object, "after", change->after);
        set_number(object, "cells", change->cell_count, TRUE);
        json_object_array_add(array, object);
    }
}

/* json-c would print 0.1 as 0.10000000000000001. */
static void set_real(json_object *object, const char *key, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.10g", value);
    json_object_object_add(object, key,
                           isfinite(value) ? json_object_new_double_s(value, text) : NULL);
}

static void add_moves(json_object *root, const GArray *moves)
{
    json_object *array = add_array(root, "figures");
    for (guint i = 0; i < moves->len; i++) {
        const FigureMove *move = &g_array_index(moves, FigureMove, i);
        Tendency tendency = figure_tendency(&move->label, move->before, move->after);
        json_object *object = json_object_new_object();
        set_text(object, "suite", move->label.suite);
        set_text(object, "name", move->label.name);
        set_text(object, "unit", move->label.unit);
        set_text(object, "job", move->job->series->name);
        set_real(object, "before", move->before);
        set_real(object, "after", move->after);
        set_real(object, "noise", move->noise);
        json_object_object_add(object, "is_worse",
                               tendency == TENDENCY_UNKNOWN
                                   ? NULL
                                   : json_object_new_boolean(tendency == TENDENCY_WORSE));
        json_object_array_add(array, object);
    }
}

void digest_write_json(GString *out, const Digest *digest)
{
    const Comparison *comparison = digest->comparison;
    g_autoptr(json_object) root = json_object_new_object();
    set_text(root, "status", status_name(comparison->status));
    set_text(root, "status_reason", comparison->run->status_reason);
    Clearance clearance = comparison_clearance(comparison);
    set_text(root, "doubt", clearance.reason ? clearance.reason : comparison->run->doubt);
    set_sentence(root, "summary", sentence_comparison(comparison));
    json_object_object_add(root, "run", describe_run(comparison->run));
    json_object_object_add(root, "against", describe_run(comparison->against));
    json_object_object_add(root, "totals", describe_totals(&comparison->totals));
    json_object_object_add(root, "totals_before",
                           comparison->against ? describe_totals(&comparison->totals_before)
                                               : NULL);
    add_list(root, "new", digest, comparison->new_failures);
    add_list(root, "unresolved", digest, comparison->unresolved);
    add_list(root, "resolved", digest, comparison->resolved);
    add_list(root, "not_rerun", digest, comparison->not_rerun);
    add_list(root, "newly_passing", digest, comparison->newly_passing);
    if (digest->owner)
        add_chores(root, digest);
    add_moves(root, digest->moves);
    add_environment(root, comparison->environment);

    const char *text = json_object_to_json_string_ext(
        root, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE);
    /* A CI service takes "##[" for a command anywhere in a line of its log. */
    for (; *text; text++) {
        if (text[0] == '#' && text[1] == '#')
            g_string_append(out, "\\u0023");
        else
            g_string_append_c(out, *text);
    }
    g_string_append_c(out, '\n');
}
