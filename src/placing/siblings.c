#include "placing/siblings.h"

#include "placing/relabel.h"
#include "placing/run_rules.h"
#include "placing/words.h"

static void label_node(const Tree *tree, TreeNode *node);

/* 19/merge/44 and pulls/19/build-44 are run 44 of a pull request, and no job of run 19. */
static gboolean holds_runs_of_pull_request(const Tree *tree, const TreeNode *node)
{
    if (!node->children || !node_pull_request(node))
        return FALSE;
    TreeNode *child = node_child(node, 0);
    gboolean is_merge = child->children && g_str_equal(child->name, "merge");
    child = is_merge ? node_child(child, 0) : child;
    label_node(tree, child);
    return child->labelled.is_whole &&
           (is_merge || node_has_id(child) || name_has(child->name, WORD_RUN));
}

static void label_node(const Tree *tree, TreeNode *node)
{
    if (node->labelled.rest)
        return;
    /* The number in "2_build.txt" is its place in a log archive, and a page's id is no commit. */
    const Claim *claim = node->claims;
    gboolean is_named = (claim && (claim->record.name_hint || claim_is_generated(claim))) ||
                        holds_runs_of_pull_request(tree, node);
    node->labelled =
        label_find(is_named ? "" : node->name, tree->book->settings->timezone, tree->book->text);
    if (!node->labelled.label.kind)
        node->labelled.rest = node->name;
    else if (*node->labelled.rest && node_pull_request(node))
        node->labelled.rest = name_without_pull_request(node->labelled.rest, tree->book->text);
}

/* The names further down that look like runs too. */
typedef struct {
    GPtrArray *nodes;
    GHashTable *first_seen; /* a label, to the sibling that had it first */
    guint members;          /* how many siblings there are */
    guint parents, direct, recurring, numbers, ids;
} Inner;

/* Whether the stamped names in a folder differ by more than their stamps, as jobs' names do. */
static gboolean has_several_rests(const Tree *tree, const TreeNode *folder)
{
    const char *rest = NULL;
    for (guint i = 0; i < node_child_count(folder); i++) {
        TreeNode *child = node_child(folder, i);
        if (!child->children || !node_speaks(child))
            continue;
        label_node(tree, child);
        if (rest && !g_str_equal(rest, child->labelled.rest))
            return TRUE;
        rest = child->labelled.rest;
    }
    return FALSE;
}

static void find_inner(const Tree *tree, const TreeNode *member, const TreeNode *folder,
                       gboolean with_files, Inner *inner)
{
    gboolean is_parent = FALSE, may_be_stamped = with_files || !has_several_rests(tree, folder);
    for (guint i = 0; i < node_child_count(folder); i++) {
        TreeNode *child = node_child(folder, i);
        if (!child->children && !with_files)
            continue;
        label_node(tree, child);
        const RunLabel *label = &child->labelled.label;
        gboolean is_of_day = folder == member && node_has_id(member) &&
                             label->kind == LABEL_NUMBER && inner->members > 1;
        if (!(node_has_id(child) || is_of_day) ||
            !(child->labelled.is_whole || (label->kind == LABEL_DATE && may_be_stamped)) ||
            (folder == member && g_strcmp0(label->text, member->labelled.label.text) == 0) ||
            !node_speaks(child)) {
            find_inner(tree, member, child, with_files, inner);
            continue;
        }
        const TreeNode *first = g_hash_table_lookup(inner->first_seen, label->text);
        if (!first)
            g_hash_table_insert(inner->first_seen, (char *)label->text, (gpointer)member);
        inner->recurring += first && first != member;
        inner->direct += folder == member;
        inner->numbers += label->kind == LABEL_NUMBER;
        inner->ids += node_has_id(child);
        g_ptr_array_add(inner->nodes, child);
        is_parent = TRUE;
    }
    inner->parents += is_parent;
}

typedef enum {
    RUNS_HERE,
    RUNS_WITHIN, /* both names make a run's: 2024-05-01/891 */
    RUNS_BELOW,  /* the outer name is a workflow's or a job's: 18/2024-05-01, v2.0/linux/412 */
} RunLevel;

static RunLevel find_level(Siblings *siblings, Inner *inner)
{
    gboolean is_wrapper = siblings->members->len == 1 && !most_are(siblings, node_is_whole_folder);
    guint with_inner = 0;
    for (guint i = 0; i < siblings->members->len; i++) {
        guint before = inner->nodes->len;
        find_inner(siblings->tree, siblings->members->pdata[i], siblings->members->pdata[i],
                   is_wrapper, inner);
        with_inner += inner->nodes->len > before;
    }
    guint count = inner->nodes->len;
    if (2 * with_inner <= siblings->members->len)
        return RUNS_HERE;
    gboolean recur = 3 * inner->recurring >= count;
    gboolean are_direct = 2 * inner->direct > count;
    gboolean are_several = 2 * count > 3 * inner->parents;
    /* In ci-stable-9/747, the outer number only looks like a run's. */
    if (!most_are(siblings, node_has_id) && !most_are(siblings, node_is_whole_folder) &&
        are_direct && 2 * inner->ids > count)
        return RUNS_BELOW;
    if (is_wrapper)
        return are_several ? RUNS_BELOW : RUNS_HERE;
    if (recur && 2 * inner->numbers > count && most_are(siblings, node_has_id))
        return RUNS_HERE;
    if (siblings_are_dated(siblings))
        return are_direct ? RUNS_WITHIN : RUNS_HERE;
    if (recur)
        return RUNS_BELOW;
    return are_direct ? RUNS_WITHIN : are_several ? RUNS_BELOW : RUNS_HERE;
}

static void make_runs(Siblings *siblings, Rule rule)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    g_autoptr(GHashTable) first_seen = g_hash_table_new(g_str_hash, g_str_equal);
    Inner inner = {nodes, first_seen, siblings->members->len};
    RunLevel level = find_level(siblings, &inner);
    if (level == RUNS_BELOW)
        return;
    for (guint i = 0; i < siblings->members->len; i++)
        ((TreeNode *)siblings->members->pdata[i])->rule = rule;
    relabel_runs(siblings->tree, siblings->members);
    for (guint i = 0; level == RUNS_WITHIN && i < nodes->len; i++)
        if (((TreeNode *)nodes->pdata[i])->parent->parent == siblings->folder)
            relabel_within(siblings->tree, nodes->pdata[i]);
    for (guint i = 0; i < siblings->members->len; i++)
        relabel_times_of_day(siblings->tree, siblings->members->pdata[i]);
    for (TreeNode *above = siblings->folder; above; above = above->parent)
        above->holds_runs = TRUE;
}

static void judge(Siblings *siblings, GArray *doubts)
{
    Rule rule = siblings_find_rule(siblings);
    if (rule) {
        make_runs(siblings, rule);
    } else if (siblings_are_doubtful(siblings)) {
        Doubt doubt = {siblings->members->pdata[0],
                       siblings->members->pdata[siblings->members->len - 1],
                       siblings->kind != LABEL_NONE};
        g_array_append_val(doubts, doubt);
    }
}

static gboolean is_free(const TreeNode *node)
{
    return !node->rule && !node->holds_runs;
}

static void find_labelled_runs(Tree *tree, TreeNode *folder, GArray *doubts)
{
    for (guint i = 0; i < node_child_count(folder); i++)
        label_node(tree, node_child(folder, i));
    relabel_numeric_hashes(folder);
    relabel_counted(tree, folder);
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (LabelKind kind = LABEL_NONE + 1; kind < LABEL_KIND_COUNT; kind++) {
        /* A folder that is just a label is a run by itself, whatever lies beside it. */
        for (int whole = TRUE; whole >= FALSE; whole--) {
            g_ptr_array_set_size(members, 0);
            for (guint i = 0; i < node_child_count(folder); i++) {
                TreeNode *child = node_child(folder, i);
                if (child->labelled.label.kind == kind && node_is_whole_folder(child) == whole)
                    g_ptr_array_add(members, child);
            }
            judge(&(Siblings){tree, folder, kind, members}, doubts);
        }
    }
    for (guint i = 0; i < node_child_count(folder); i++)
        if (!node_child(folder, i)->rule && node_child(folder, i)->children)
            find_labelled_runs(tree, node_child(folder, i), doubts);
}

/* Whether a name without a label is one more of the runs that lie beside it. */
static gboolean is_one_more(const Tree *tree, TreeNode *node, TreeNode *run)
{
    if (name_is_newest(node, run))
        return TRUE;
    Signs signs = {0};
    signs_add(&signs, tree, node, run);
    return signs_same_tests(signs) && !node->children == !run->children;
}

/* The last of the folder's runs that has tests, else the last of all; NULL if it has none. */
static TreeNode *find_typical_run(const Tree *tree, const TreeNode *folder)
{
    TreeNode *last = NULL;
    for (guint i = node_child_count(folder); i-- > 0;) {
        TreeNode *child = node_child(folder, i);
        if (child->rule && node_tests(tree, child)->len)
            return child;
        last = last || !child->rule ? last : child;
    }
    return last;
}

/* A run that is called as the node is, but for its label: "linux-2024-05-01" for "linux". */
static TreeNode *find_namesake(const TreeNode *node)
{
    for (guint i = 0; i < node_child_count(node->parent); i++) {
        TreeNode *child = node_child(node->parent, i);
        if (child->rule && g_str_equal(child->labelled.rest, node->name))
            return child;
    }
    return NULL;
}

static void find_other_runs(Tree *tree, TreeNode *folder, GArray *doubts)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < node_child_count(folder); i++)
        if (is_free(node_child(folder, i)) && node_speaks(node_child(folder, i)) &&
            !node_is_described(node_child(folder, i)))
            g_ptr_array_add(others, node_child(folder, i));
    TreeNode *run = others->len ? find_typical_run(tree, folder) : NULL;
    for (guint i = 0; run && i < others->len; i++) {
        TreeNode *namesake = run->rest_role ? find_namesake(others->pdata[i]) : NULL;
        if (namesake || is_one_more(tree, others->pdata[i], run))
            relabel_beside(others->pdata[i], namesake ? namesake : run);
    }
    if (!run)
        judge(&(Siblings){tree, folder, LABEL_NONE, others}, doubts);
    for (guint i = 0; i < node_child_count(folder); i++)
        if (!node_child(folder, i)->rule && node_child(folder, i)->children)
            find_other_runs(tree, node_child(folder, i), doubts);
}

void siblings_find_runs(Tree *tree, GArray *doubts)
{
    find_labelled_runs(tree, tree->root, doubts);
    find_other_runs(tree, tree->root, doubts);
}
