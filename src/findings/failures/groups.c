#include "findings/failures/groups.h"

#include "base/hash.h"
#include "base/order.h"
#include "findings/failures/messages.h"
#include "findings/sentences.h"
#include "model/mask.h"
#include "outcomes/attendance.h"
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
    const FailureList *list;
    GPtrArray *groups;
    GStringChunk *text;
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
        .title = g_string_chunk_insert(grouper->text, title),
        .has_cause = has_cause,
        .failures = g_ptr_array_new(),
        .shapes = g_array_new(FALSE, FALSE, sizeof(guint64)),
    };
    g_ptr_array_add(grouper->groups, group);
    return group;
}

/* What is left between the common start and the common end bounds the edit distance. */
static gboolean keys_are_near(const char *a, const char *b)
{
    gsize longer = MAX(strlen(a), strlen(b));
    return (longer - name_likeness(a, b)) * 100 <= longer * NEAR_PERCENT;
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
    const char *text = failure_list_message(grouper->list, failure);
    return text ? message_shape(grouper->scratch, text) : 0;
}

/* NULL if the message names no cause. Only the first message of each shape is read. */
static FailureGroup *group_of_message(Grouper *grouper, const Failure *failure)
{
    guint64 shape = find_shape(grouper, failure);
    gpointer known = NULL;
    if (!shape || g_hash_table_lookup_extended(grouper->by_shape, slot(shape), NULL, &known))
        return known;
    const char *name = test_or_none(grouper->list->history, failure->test).name;
    g_autofree char *cause = message_cause(failure_list_message(grouper->list, failure), name);
    FailureGroup *group = cause ? group_of_cause(grouper, cause, name) : NULL;
    g_hash_table_insert(grouper->by_shape, slot(shape), group);
    if (group)
        g_array_append_val(group->shapes, shape);
    return group;
}

static FailureGroup *group_of_subject(Grouper *grouper, const Failure *failure)
{
    const History *history = grouper->list->history;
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

static void group_failures(Grouper *grouper, GArray *failures)
{
    for (Failure *failure = (Failure *)failures->data; failure->job; failure++) {
        if (failure->job->run->workflow->project != grouper->project)
            continue;
        FailureGroup *group = group_of_message(grouper, failure);
        if (!group && !failure->is_retry)
            group = group_of_subject(grouper, failure);
        if (group) {
            g_ptr_array_add(group->failures, failure);
            group->retry_count += failure->is_retry != FALSE;
        }
        failure->group = group;
    }
}

static void group_project(const FailureList *list, const Project *project, GPtrArray *groups,
                          GStringChunk *text)
{
    const GArray *shapes = history_message_shapes(list->history);
    g_autoptr(GHashTable) by_shape = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_subject = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_near = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) leaders = g_ptr_array_new_with_free_func(leader_free);
    g_autoptr(GString) scratch = g_string_new(NULL);
    Grouper grouper = {list,   groups,     text,    project, shapes, by_shape,
                       by_key, by_subject, by_near, leaders, scratch};
    group_failures(&grouper, list->all);
    group_failures(&grouper, list->retries);
}

static void count_members(const GPtrArray *groups, guint test_count)
{
    g_autofree guint *seen_in = g_new0(guint, test_count);
    for (guint i = 0; i < groups->len; i++) {
        FailureGroup *group = groups->pdata[i];
        if (group->retry_count)
            failures_sort(group->failures);
        group->run_count = failures_run_count(group->failures);
        for (guint j = 0; j < group->failures->len; j++) {
            guint32 test = ((const Failure *)group->failures->pdata[j])->test;
            if (test != NO_TEST && seen_in[test] != i + 1) {
                seen_in[test] = i + 1;
                group->test_count++;
            }
        }
    }
}

static void group_free(gpointer data)
{
    FailureGroup *group = data;
    g_ptr_array_unref(group->failures);
    g_array_unref(group->shapes);
    g_free(group);
}

static int compare_groups(gconstpointer a, gconstpointer b)
{
    const FailureGroup *left = *(FailureGroup *const *)a, *right = *(FailureGroup *const *)b;
    return ORDER(right->failures->len, left->failures->len);
}

GPtrArray *groups_find(const FailureList *list, GStringChunk *text)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);
    const GPtrArray *projects = list->history->projects;
    for (guint i = 0; i < projects->len; i++)
        group_project(list, projects->pdata[i], groups, text);
    count_members(groups, list->history->tests->len);
    g_ptr_array_sort(groups, compare_groups);
    return groups;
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
        if (group && count > most) {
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
