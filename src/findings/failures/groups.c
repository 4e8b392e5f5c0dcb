/* Failure groups. A group takes its id from its oldest message, so newer runs never change it. */
#include "base/hash.h"
#include "findings/failures/index.h"
#include "findings/failures/messages.h"
#include "findings/failures/subjects.h"
#include "findings/sentences.h"
#include "model/mask.h"
#include "store/history.h"

enum {
    NEAR_PERCENT = 10, /* keys that differ in at most this much of their length are one */
    NEAR_WORDS = 40,   /* longer keys are compared in this many words only */
};

typedef struct {
    FailureGroup *group;
    char *key;
} Leader;

/* The groups of one project. Tables are keyed by a hash, whose collisions are negligible. */
typedef struct {
    Findings *findings;
    const Project *project;
    const GArray *shapes;
    GHashTable *by_shape;   /* from a message's shape, to its group or NULL for no cause */
    GHashTable *by_key;     /* from the masked cause */
    GHashTable *by_subject; /* from the test or job, where there is no cause */
    GHashTable *by_near;    /* from a key with a word left out, to its Leader */
    GPtrArray *leaders;
    GString *scratch;
} Grouper;

static gpointer slot(guint64 hash)
{
    return GSIZE_TO_POINTER(hash);
}

static void leader_free(gpointer data)
{
    Leader *leader = data;
    g_free(leader->key);
    g_free(leader);
}

static FailureGroup *add_group(Grouper *grouper, guint64 hash, const char *title,
                               gboolean has_cause)
{
    FailureGroup *group = g_new(FailureGroup, 1);
    *group = (FailureGroup){
        .id = hash_to_id(hash_text(hash, grouper->project->name)),
        .project = grouper->project,
        .title = g_string_chunk_insert(grouper->findings->index->text, title),
        .has_cause = has_cause,
        .failures = g_ptr_array_new(),
        .shapes = g_array_new(FALSE, FALSE, sizeof(guint64)),
    };
    g_ptr_array_add(grouper->findings->groups, group);
    return group;
}

/* What is left between the common start and the common end bounds the edit distance. */
static gboolean keys_are_near(const char *a, const char *b)
{
    gsize length_a = strlen(a), length_b = strlen(b), shorter = MIN(length_a, length_b);
    gsize same = 0;
    while (same < shorter && a[same] == b[same])
        same++;
    for (gsize i = 1; same < shorter && a[length_a - i] == b[length_b - i]; i++)
        same++;
    gsize longer = MAX(length_a, length_b);
    return (longer - same) * 100 <= longer * NEAR_PERCENT;
}

/* Keys that differ in one word share one of these, so no key is compared with all others. */
static guint near_hashes(const char *key, guint64 hashes[static NEAR_WORDS + 1])
{
    guint64 sum = 0;
    guint count = 0;
    for (; *key && count < NEAR_WORDS; count++) {
        gsize length = strcspn(key, " ");
        sum += hashes[count] = XXH3_64bits(key, length);
        key += length + (key[length] == ' ');
    }
    for (guint i = 0; i < count; i++)
        hashes[i] = sum - hashes[i];
    hashes[count] = sum;
    return count + 1;
}

static FailureGroup *group_of_new_key(Grouper *grouper, const char *key, const char *cause)
{
    guint64 hashes[NEAR_WORDS + 1];
    guint count = near_hashes(key, hashes);
    for (guint i = 0; i < count; i++) {
        const Leader *leader = g_hash_table_lookup(grouper->by_near, slot(hashes[i]));
        if (leader && keys_are_near(leader->key, key))
            return leader->group;
    }
    Leader *leader = g_new(Leader, 1);
    *leader = (Leader){add_group(grouper, hash_text(0, key), cause, TRUE), g_strdup(key)};
    g_ptr_array_add(grouper->leaders, leader);
    for (guint i = 0; i < count; i++)
        g_hash_table_insert(grouper->by_near, slot(hashes[i]), leader);
    return leader->group;
}

static FailureGroup *group_of_cause(Grouper *grouper, const char *cause, const char *name)
{
    message_mask(grouper->scratch, cause, name);
    const char *key = g_strstrip(grouper->scratch->str);
    gpointer hash = slot(hash_text(0, key));
    FailureGroup *group = g_hash_table_lookup(grouper->by_key, hash);
    if (!group) {
        group = group_of_new_key(grouper, key, cause);
        g_hash_table_insert(grouper->by_key, hash, group);
    }
    return group;
}

/* 0 if the failure has no message. */
static guint64 find_shape(Grouper *grouper, const Failure *failure)
{
    if (failure->test != NO_TEST)
        return failure->message < grouper->shapes->len
                   ? g_array_index(grouper->shapes, guint64, failure->message)
                   : 0;
    const char *text = failure_message(grouper->findings, failure);
    return text ? message_shape(grouper->scratch, text) : 0;
}

/* NULL if the message names no cause. Only the first message of each shape is read. */
static FailureGroup *group_of_message(Grouper *grouper, const Failure *failure)
{
    guint64 shape = find_shape(grouper, failure);
    gpointer known = NULL;
    if (!shape || g_hash_table_lookup_extended(grouper->by_shape, slot(shape), NULL, &known))
        return known;
    const char *name = test_or_none(grouper->findings->history, failure->test).name;
    g_autofree char *cause = message_cause(failure_message(grouper->findings, failure), name);
    FailureGroup *group = cause ? group_of_cause(grouper, cause, name) : NULL;
    g_hash_table_insert(grouper->by_shape, slot(shape), group);
    if (group)
        g_array_append_val(group->shapes, shape);
    return group;
}

static FailureGroup *group_of_subject(Grouper *grouper, const Failure *failure)
{
    const History *history = grouper->findings->history;
    const Series *series = failure->job->series;
    guint64 hash = subject_hash(history, failure->test, series);
    FailureGroup *group = g_hash_table_lookup(grouper->by_subject, slot(hash));
    if (!group) {
        g_autofree char *title = sentence_subject(history, failure->test, series->family);
        group = add_group(grouper, hash, title, FALSE);
        g_hash_table_insert(grouper->by_subject, slot(hash), group);
    }
    return group;
}

static void group_job(Grouper *grouper, const Job *job)
{
    guint count;
    Failure *failures = index_failures(grouper->findings, job, &count);
    for (guint i = 0; i < count; i++) {
        FailureGroup *group = group_of_message(grouper, &failures[i]);
        if (!group)
            group = group_of_subject(grouper, &failures[i]);
        const Failure *last =
            group->failures->len ? group->failures->pdata[group->failures->len - 1] : NULL;
        group->run_count += !last || last->job->run->first_attempt != job->run->first_attempt;
        g_ptr_array_add(group->failures, &failures[i]);
        failures[i].group = group;
    }
}

static void group_project(Findings *findings, const Project *project)
{
    const GArray *shapes = history_message_shapes(findings->history);
    g_autoptr(GHashTable) by_shape = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_subject = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_near = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) leaders = g_ptr_array_new_with_free_func(leader_free);
    g_autoptr(GString) scratch = g_string_new(NULL);
    Grouper grouper = {findings,   project, shapes,  by_shape, by_key,
                       by_subject, by_near, leaders, scratch};
    for (guint i = 0; i < project->runs->len; i++) {
        const Run *run = project->runs->pdata[i];
        for (guint j = 0; j < run->jobs->len; j++)
            group_job(&grouper, run->jobs->pdata[j]);
    }
}

static void count_tests(Findings *findings)
{
    g_autofree guint *seen_in = g_new0(guint, findings->history->tests->len);
    for (guint i = 0; i < findings->groups->len; i++) {
        FailureGroup *group = findings->groups->pdata[i];
        for (guint j = 0; j < group->failures->len; j++) {
            guint32 test = ((const Failure *)group->failures->pdata[j])->test;
            if (test != NO_TEST && seen_in[test] != i + 1) {
                seen_in[test] = i + 1;
                group->test_count++;
            }
        }
    }
}

static int compare_groups(gconstpointer a, gconstpointer b)
{
    const FailureGroup *left = *(FailureGroup *const *)a, *right = *(FailureGroup *const *)b;
    return ORDER(right->failures->len, left->failures->len);
}

void groups_find(Findings *findings)
{
    const GPtrArray *projects = findings->history->projects;
    for (guint i = 0; i < projects->len; i++)
        group_project(findings, projects->pdata[i]);
    count_tests(findings);
    g_ptr_array_sort(findings->groups, compare_groups);
}

const FailureGroup *groups_commonest(const GPtrArray *failures, const KnownIssue **issue)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    const FailureGroup *commonest = NULL;
    guint most = 0;
    for (guint i = 0; i < failures->len; i++) {
        const FailureGroup *group = ((const Failure *)failures->pdata[i])->group;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, group)) + 1;
        g_hash_table_insert(counts, (gpointer)group, GUINT_TO_POINTER(count));
        if (count > most) {
            most = count;
            commonest = group;
        }
    }
    *issue = NULL;
    for (guint i = 0; i < failures->len; i++) {
        const Failure *failure = failures->pdata[i];
        if (failure->issue && (!*issue || failure->group == commonest))
            *issue = failure->issue;
    }
    return commonest;
}
