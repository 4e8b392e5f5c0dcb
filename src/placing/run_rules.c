#include "placing/run_rules.h"

#include "base/dates.h"
#include "base/text.h"
#include "placing/relabel.h"
#include "placing/words.h"

enum { MOST_PAIRS = 24 }; /* of siblings that are compared; more would not change the answer */

static int compare_members(gconstpointer a_pointer, gconstpointer b_pointer)
{
    TreeNode *a = *(TreeNode *const *)a_pointer, *b = *(TreeNode *const *)b_pointer;
    int order = a->labelled.label.kind ? strcmp(a->labelled.rest, b->labelled.rest) : 0;
    double first = node_contents(a)->start, second = node_contents(b)->start;
    order = order ? order : ORDER(isnan(first), isnan(second));
    return order || isnan(first) ? order : ORDER(first, second);
}

/* Compares each member with the next in time of those whose names differ only by their labels. */
static Signs signs_of(Siblings *siblings)
{
    if (siblings->compared)
        return siblings->signs;
    siblings->compared = TRUE;
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy(siblings->members, NULL, NULL);
    g_ptr_array_sort(sorted, compare_members);
    for (guint i = 1; i < sorted->len && siblings->pairs < MOST_PAIRS; i++) {
        TreeNode *before = sorted->pdata[i - 1], *node = sorted->pdata[i];
        if (siblings->kind && !g_str_equal(before->labelled.rest, node->labelled.rest))
            continue;
        signs_add(&siblings->signs, siblings->tree, before, node);
        siblings->pairs++;
    }
    return siblings->signs;
}

gboolean most_are(const Siblings *siblings, gboolean (*test)(const TreeNode *node))
{
    guint count = 0;
    for (guint i = 0; i < siblings->members->len; i++)
        count += test(siblings->members->pdata[i]);
    return 2 * count > siblings->members->len;
}

static gboolean is_folder(const TreeNode *node)
{
    return node->children != NULL;
}

gboolean node_is_whole_folder(const TreeNode *node)
{
    return node->children && node->labelled.is_whole;
}

gboolean node_has_id(const TreeNode *node)
{
    const RunLabel *label = &node->labelled.label;
    /* Tools are also named after years: matlab-2023, matlab-2024. */
    if (label->kind == LABEL_NUMBER)
        return label->number >= 100 && (label->number < 1990 || label->number > 2099);
    return label->kind == LABEL_VERSION ? label->commit != NULL : label->kind != LABEL_NONE;
}

static gboolean is_called_a_run(const TreeNode *node)
{
    return node->labelled.is_whole || name_has(node->name, WORD_RUN) ||
           name_has(node->labelled.rest, WORD_RUN);
}

static gboolean has_mute_rest(const TreeNode *node)
{
    return name_hash_telling(0, node->labelled.rest) == 0;
}

static gboolean is_platform(const TreeNode *node)
{
    return name_has_platform(node->name);
}

static gboolean has_patch_level(const TreeNode *node)
{
    const char *version = node->labelled.label.text;
    return strchr(version, '.') != strrchr(version, '.');
}

static gboolean is_called_a_release(const TreeNode *node)
{
    const RunLabel *label = &node->labelled.label;
    return label->commit || name_has(node->labelled.rest, WORD_RUN) ||
           (g_ascii_tolower(*label->text) == 'v' && has_mute_rest(node));
}

/* A matrix has one late patch of each minor version: 3.11.9 and 3.12.4. Releases include 1.2.0, or
 * both 1.2.3 and 1.2.4. */
static gboolean follow_as_releases(const Siblings *siblings)
{
    if (!most_are(siblings, has_patch_level) ||
        !(most_are(siblings, has_mute_rest) || most_are(siblings, node_has_job_folders)))
        return FALSE;
    const char *before = "";
    for (guint i = 0; i < siblings->members->len; i++) {
        const char *version = ((const TreeNode *)siblings->members->pdata[i])->labelled.label.text;
        const char *patch = strrchr(version, '.');
        if (patch[1] == '0' || strncmp(before, version, (gsize)(patch + 1 - version)) == 0)
            return TRUE;
        before = version;
    }
    return siblings->members->len == 1;
}

/* Whether there are several, and nothing shows that they are shards or ran side by side. */
static gboolean may_follow_each_other(Siblings *siblings)
{
    Signs signs = signs_of(siblings);
    return siblings->pairs && !signs_together(signs) &&
           (!signs_other_tests(signs) || signs_far(signs));
}

/* Whether the numbers leave no gaps, and which is the lowest. */
static gboolean count_up(const Siblings *siblings, gint64 *lowest, gint64 *highest)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_int64_hash, g_int64_equal);
    *lowest = G_MAXINT64;
    *highest = 0;
    for (guint i = 0; i < siblings->members->len; i++) {
        gint64 *number = &((TreeNode *)siblings->members->pdata[i])->labelled.label.number;
        g_hash_table_add(numbers, number);
        *lowest = MIN(*lowest, *number);
        *highest = MAX(*highest, *number);
    }
    return *highest - *lowest < g_hash_table_size(numbers);
}

/* 18/, 20/ and 22/ are versions of Node.js, and 1/ and 2/ are shards if their tests differ. */
static gboolean are_small_parts(Siblings *siblings)
{
    enum { OLDEST_TOOL = 8, NEWEST_TOOL = 30 };
    TreeNode *first = siblings->members->pdata[0];
    if (most_are(siblings, node_has_id) || most_are(siblings, node_has_job_folders) ||
        *first->labelled.rest || node_is_described(first) || signs_of(siblings).far)
        return FALSE;
    const Signs *signs = &siblings->signs;
    gint64 lowest = 0, highest = 0;
    if (!count_up(siblings, &lowest, &highest))
        return signs->timed || (lowest >= OLDEST_TOOL && highest <= NEWEST_TOOL);
    return lowest <= 1 && signs->tested && signs->tested == siblings->pairs && !signs->same;
}

/* A matrix has a few versions of a tool, or counts its jobs from 0 or 1. A counter goes on. */
static gboolean are_counted(Siblings *siblings)
{
    enum { MANY = 5, SEVERAL = 3 };
    gint64 lowest = 0, highest = 0;
    return count_up(siblings, &lowest, &highest) && signs_same_tests(signs_of(siblings)) &&
           (most_are(siblings, has_mute_rest)
                ? lowest > 1
                : highest - lowest + 1 >=
                          (most_are(siblings, node_has_job_folders) ? SEVERAL : MANY) &&
                      lowest > 1);
}

static gboolean are_numbered(Siblings *siblings)
{
    if (siblings->kind != LABEL_NUMBER)
        return FALSE;
    if (most_are(siblings, node_is_whole_folder))
        return !are_small_parts(siblings);
    return (most_are(siblings, is_called_a_run) || are_counted(siblings)) &&
           may_follow_each_other(siblings);
}

static gboolean are_releases(Siblings *siblings)
{
    return siblings->kind == LABEL_VERSION &&
           (most_are(siblings, is_called_a_release) || follow_as_releases(siblings)) &&
           (most_are(siblings, node_has_id) ||
            (!signs_together(signs_of(siblings)) &&
             (siblings->pairs || most_are(siblings, node_is_whole_folder))));
}

static gboolean are_commits(Siblings *siblings)
{
    return siblings->kind == LABEL_COMMIT &&
           (most_are(siblings, node_is_whole_folder) ||
            (most_are(siblings, is_called_a_run) && may_follow_each_other(siblings)));
}

static gboolean has_suffix(const TreeNode *node)
{
    const char *suffix = text_after(node->name, node->labelled.rest);
    return suffix && *suffix == '.';
}

static gboolean are_rotated(Siblings *siblings)
{
    if (siblings->kind != LABEL_NUMBER || !most_are(siblings, has_suffix))
        return FALSE;
    TreeNode *member = siblings->members->pdata[0];
    for (guint i = 0; i < node_child_count(siblings->folder); i++) {
        TreeNode *plain = node_child(siblings->folder, i);
        Signs signs = {0};
        if (!g_str_equal(plain->name, member->labelled.rest))
            continue;
        signs_add(&signs, siblings->tree, plain, member);
        return siblings->members->len > 1 ? may_follow_each_other(siblings)
                                          : !signs_together(signs) && !signs_other_tests(signs);
    }
    return FALSE;
}

static gboolean are_sessions(Siblings *siblings)
{
    for (guint i = 0; i < siblings->members->len; i++) {
        TreeNode *member = siblings->members->pdata[i];
        if (!siblings->kind || member->children || isnan(node_contents(member)->start))
            return FALSE;
    }
    return signs_other_tests(signs_of(siblings)) &&
           relabel_sessions(siblings->tree, siblings->members, FALSE) > 2;
}

static gboolean hold_the_same_tests(Siblings *siblings)
{
    return siblings->kind && most_are(siblings, node_has_id) && may_follow_each_other(siblings) &&
           signs_same_tests(siblings->signs);
}

/* Many, over more time than one run takes, although some follow each other closely. */
static gboolean span_days(const Siblings *siblings)
{
    enum { MANY = 5 };
    double first = NAN, last = NAN;
    for (guint i = 0; i < siblings->members->len; i++) {
        first = fmin(first, node_contents(siblings->members->pdata[i])->start);
        last = fmax(last, node_contents(siblings->members->pdata[i])->start);
    }
    return siblings->signs.timed + 1 >= MANY && last - first > SECONDS_PER_DAY;
}

/* Jobs may well run one after another, so the less a name looks like a run's, the more time must
 * lie between them. */
static gboolean ran_at_other_times(Siblings *siblings)
{
    if (!siblings->kind && (siblings->members->len < 2 || most_are(siblings, is_platform)))
        return FALSE;
    if (!may_follow_each_other(siblings) || !signs_apart(siblings->signs))
        return FALSE;
    if (siblings->kind)
        return signs_far(siblings->signs) || most_are(siblings, node_has_id) ||
               (siblings->kind == LABEL_NUMBER && most_are(siblings, has_mute_rest));
    return (signs_far(siblings->signs) || span_days(siblings)) &&
           !signs_other_tests(siblings->signs) &&
           (siblings->pairs > 1 || most_are(siblings, node_has_job_folders));
}

/* The first that fits makes runs of the siblings. */
static const struct {
    Rule rule;
    gboolean (*fits)(Siblings *siblings);
} run_rules[] = {
    {RULE_DATE, siblings_are_dated},
    {RULE_ROTATED, are_rotated},
    {RULE_NUMBER, are_numbered},
    {RULE_VERSION, are_releases},
    {RULE_COMMIT, are_commits},
    {RULE_SESSIONS, are_sessions},
    {RULE_SAME_TESTS, hold_the_same_tests},
    {RULE_OTHER_TIMES, ran_at_other_times},
};

static gboolean any_speaks(const Siblings *siblings)
{
    for (guint i = 0; i < siblings->members->len; i++)
        if (node_speaks(siblings->members->pdata[i]))
            return TRUE;
    return FALSE;
}

Rule siblings_find_rule(Siblings *siblings)
{
    /* A server's dated log beside the reports makes no run. */
    if (!siblings->members->len ||
        (!(most_are(siblings, is_folder) &&
           (siblings->members->len > 1 || most_are(siblings, node_is_whole_folder))) &&
         !any_speaks(siblings) && node_speaks(siblings->tree->root)))
        return RULE_NONE;
    for (gsize i = 0; i < G_N_ELEMENTS(run_rules); i++)
        if (run_rules[i].fits(siblings))
            return run_rules[i].rule;
    return RULE_NONE;
}

gboolean siblings_are_doubtful(Siblings *siblings)
{
    return siblings->members->len > 1 && !most_are(siblings, is_platform) &&
           signs_same_tests(signs_of(siblings)) && !signs_together(siblings->signs);
}
