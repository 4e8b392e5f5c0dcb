#include "placing/tree.h"

#include "base/pattern.h"
#include "base/text.h"
#include "placing/words.h"

/* Seconds between the end of one piece of work and the start of the next. */
enum { NEARLY_TOGETHER = 30, FAR_APART = 3600 };

static guint node_hash(gconstpointer data)
{
    const TreeNode *node = data;
    return g_direct_hash(node->parent) * 31 + g_direct_hash(node->name);
}

/* The address book keeps each name once, so equal names are equal pointers. */
static gboolean node_equal(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const TreeNode *a = a_pointer, *b = b_pointer;
    return a->parent == b->parent && a->name == b->name;
}

static void node_free(gpointer data)
{
    TreeNode *node = data;
    if (node->contents) {
        g_ptr_array_unref(node->contents->claims);
        g_clear_pointer(&node->contents->tests, g_array_unref);
        g_free(node->contents);
    }
    g_clear_pointer(&node->children, g_ptr_array_unref);
    g_free(node);
}

static TreeNode *add_node(Tree *tree, TreeNode *parent, const char *name)
{
    TreeNode *node = g_new(TreeNode, 1);
    *node = (TreeNode){name, parent, parent ? parent->depth + 1 : 0};
    g_ptr_array_add(tree->nodes, node);
    if (parent && !parent->children)
        parent->children = g_ptr_array_new();
    if (parent)
        g_ptr_array_add(parent->children, node);
    return node;
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return text_compare_naturally((*(TreeNode *const *)a)->name, (*(TreeNode *const *)b)->name);
}

Tree *tree_new(GArray *claims, AddressBook *book, const ResultSource *results)
{
    Tree *tree = g_new(Tree, 1);
    *tree = (Tree){NULL, g_ptr_array_new_with_free_func(node_free), book, results};
    tree->root = add_node(tree, NULL, "");
    g_autoptr(GHashTable) index = g_hash_table_new(node_hash, node_equal);
    for (guint i = 0; i < claims->len; i++) {
        Claim *claim = &g_array_index(claims, Claim, i);
        if (claim->address->given.run || claim_is_sighting(claim))
            continue;
        TreeNode *node = tree->root;
        for (const char **part = claim->address->parts; *part; part++) {
            TreeNode *child = g_hash_table_lookup(index, &(TreeNode){*part, node});
            if (!child)
                g_hash_table_add(index, child = add_node(tree, node, *part));
            node = child;
        }
        claim->next = node->claims;
        node->claims = claim;
    }
    for (guint i = 0; i < tree->nodes->len; i++) {
        const TreeNode *node = tree->nodes->pdata[i];
        if (node->children)
            g_ptr_array_sort(node->children, compare_names);
    }
    return tree;
}

void tree_free(Tree *tree)
{
    g_ptr_array_unref(tree->nodes);
    g_free(tree);
}

static void collect_claims(const TreeNode *node, GPtrArray *claims)
{
    for (Claim *claim = node->claims; claim; claim = claim->next)
        if (claim_speaks(claim))
            g_ptr_array_add(claims, claim);
    for (guint i = 0; i < node_child_count(node); i++)
        collect_claims(node_child(node, i), claims);
}

const Contents *node_contents(TreeNode *node)
{
    if (node->contents)
        return node->contents;
    Contents *contents = node->contents = g_new(Contents, 1);
    *contents = (Contents){g_ptr_array_new(), .arrival = G_MAXINT64};
    collect_claims(node, contents->claims);
    contents->start = contents->end = claims_median_start(contents->claims);
    for (guint i = 0; i < contents->claims->len; i++) {
        const Claim *claim = contents->claims->pdata[i];
        if (claim_start(claim) == contents->start)
            contents->end = fmax(contents->end, contents->start + claim->record.job.duration);
        contents->content += (guint64)claim->source->content;
        contents->arrival = MIN(contents->arrival, claim->source->batch);
    }
    return contents;
}

gboolean node_is_described(TreeNode *node)
{
    const GPtrArray *claims = node_contents(node)->claims;
    for (guint i = 0; i < claims->len; i++) {
        const Record *record = &((const Claim *)claims->pdata[i])->record;
        if (record->kind == RECORD_RUN || record->kind == RECORD_MAIL || record->run.service_id)
            return TRUE;
    }
    return FALSE;
}

gint64 node_pull_request(const TreeNode *node)
{
    static Pattern *pull;
    const TreeNode *only = node_child_count(node) == 1 ? node_child(node, 0) : NULL;
    g_autofree char *names = g_strconcat(node->parent->name, "/", node->name, "/",
                                         only && only->children ? only->name : "", NULL);
    Match match;
    pattern_once(&pull,
                 "(?i)(?|^(?:prs?|pulls?|mrs?)/(\\d{1,9})/|^[^/]*/(?:[^/]*[-_ ])?" PULL_REQUEST_WORD
                 "(?=.*/)"
                 "|/(\\d{1,9})/merge$)");
    return pattern_find(pull, names, strlen(names), 0, &match)
               ? g_ascii_strtoll(match.groups[1].text, NULL, 10)
               : 0;
}

gboolean node_has_job_folders(const TreeNode *node)
{
    for (guint i = 0; i < node_child_count(node); i++) {
        TreeNode *child = node_child(node, i);
        if (!child->children || child->rule || !node_speaks(child))
            continue;
        const Claim *first = node_contents(child)->claims->pdata[0];
        if (!(name_is_generic(child->name) || claim_is_in_generated(first, child->name)) ||
            node_has_job_folders(child))
            return TRUE;
    }
    return FALSE;
}

static int compare_ids(gconstpointer a, gconstpointer b)
{
    return ORDER(*(const guint32 *)a, *(const guint32 *)b);
}

const GArray *node_tests(const Tree *tree, TreeNode *node)
{
    const GPtrArray *claims = node_contents(node)->claims;
    if (node->contents->tests)
        return node->contents->tests;
    GArray *tests = node->contents->tests = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GHashTable) lists = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < claims->len; i++) {
        const Claim *claim = claims->pdata[i];
        for (guint j = 0; j < claim->set_count; j++) {
            const GArray *list = tree->results->tests(claim->sets[j].list_id, tree->results->data);
            if (g_hash_table_add(lists, (gpointer)list))
                g_array_append_vals(tests, list->data, list->len);
        }
    }
    if (g_hash_table_size(lists) > 1)
        g_array_sort(tests, compare_ids);
    return tests;
}

static guint count_shared(const GArray *a, const GArray *b)
{
    guint shared = 0;
    for (guint i = 0, j = 0; i < a->len && j < b->len;) {
        int order = ORDER(g_array_index(a, guint32, i), g_array_index(b, guint32, j));
        shared += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    return shared;
}

void signs_add(Signs *signs, const Tree *tree, TreeNode *first, TreeNode *second)
{
    const Contents *a = node_contents(first), *b = node_contents(second);
    if (!isnan(a->start + b->start)) {
        double gap = fmax(a->start, b->start) - fmin(a->end, b->end);
        signs->timed++;
        signs->together += gap < NEARLY_TOGETHER;
        signs->far += gap >= FAR_APART;
    }
    const GArray *these = node_tests(tree, first), *those = node_tests(tree, second);
    guint fewer = MIN(these->len, those->len);
    signs->tested += fewer > 0;
    signs->same += fewer > 0 && 2 * count_shared(these, those) >= fewer;
}
