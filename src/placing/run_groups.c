#include "placing/run_groups.h"

#include "base/text.h"
#include "placing/relabel.h"
#include "placing/run_rules.h"
#include "placing/words.h"

enum { MOST_PAIRS = 12, ONE_NIGHT = 12 * 3600 };

/* The runs below one folder. */
typedef struct {
    TreeNode *folder;
    GHashTable *runs; /* by label */
    GPtrArray *in_order;
    gboolean has_jobs; /* its runs have jobs or a description of their own, so it is no job */
} RunGroup;

static void group_free(gpointer data)
{
    RunGroup *group = data;
    g_hash_table_unref(group->runs);
    g_ptr_array_unref(group->in_order);
    g_free(group);
}

static void collect_runs(RunGroup *group, TreeNode *node)
{
    gboolean has_runs_within = FALSE;
    for (guint i = 0; node->rule && i < node_child_count(node); i++)
        has_runs_within |= node_child(node, i)->rule != RULE_NONE;
    if (node->rule && !has_runs_within) {
        g_hash_table_insert(group->runs, (char *)node->labelled.label.text, node);
        g_ptr_array_add(group->in_order, node);
        group->has_jobs |=
            group->in_order->len <= MOST_PAIRS &&
            (node->rest_role || node_has_job_folders(node) || node_is_described(node));
        return;
    }
    for (guint i = 0; (node->holds_runs || node->rule) && i < node_child_count(node); i++)
        collect_runs(group, node_child(node, i));
}

static RunGroup *add_group(GPtrArray *groups, TreeNode *folder)
{
    RunGroup *group = g_new(RunGroup, 1);
    *group = (RunGroup){folder, g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new()};
    g_ptr_array_add(groups, group);
    return group;
}

/* First the runs that lie in the folder itself, then those below each of its folders. */
static GPtrArray *find_groups(TreeNode *folder)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);
    RunGroup *own = add_group(groups, folder);
    for (guint i = 0; i < node_child_count(folder); i++) {
        TreeNode *child = node_child(folder, i);
        if (child->rule || child->holds_runs)
            collect_runs(child->rule ? own : add_group(groups, child), child);
    }
    return groups;
}

/* What the runs with one label in two groups show. */
typedef struct {
    gboolean are_same_runs;
    gboolean were_moved; /* the same files came again in another place */
    Signs signs;
} Twins;

static Twins compare_groups(const Tree *tree, const RunGroup *group, const RunGroup *other)
{
    Signs signs = {0};
    guint shared = 0, other_night = 0, moved = 0;
    for (guint i = 0; i < group->in_order->len; i++) {
        TreeNode *run = group->in_order->pdata[i];
        TreeNode *twin = g_hash_table_lookup(other->runs, run->labelled.label.text);
        if (!twin || shared++ >= MOST_PAIRS)
            continue;
        const Contents *a = node_contents(run), *b = node_contents(twin);
        signs_add(&signs, tree, run, twin);
        /* Two counters also both reach 7, on different days. */
        other_night +=
            run->labelled.label.kind == LABEL_NUMBER && fabs(a->start - b->start) > ONE_NIGHT;
        moved += a->content == b->content && a->arrival != b->arrival && !isnan(a->start);
    }
    return (Twins){2 * shared > MIN(group->in_order->len, other->in_order->len) &&
                       2 * other_night <= signs.timed,
                   moved == MIN(shared, MOST_PAIRS), signs};
}

/* Alone, "build" and "test" are common names of jobs and workflows. */
static gboolean is_filing(const RunGroup *group)
{
    const char *name = group->folder->name;
    return name_is_generic(name) || (name_is_all(name, WORD_GENERIC | WORD_FILING) &&
                                     name_has(name, WORD_FILING) && !g_str_equal(name, "build"));
}

/* builds/412 and test-reports/412 are one run, filed by the kind of file. */
static void find_filing_folders(const Tree *tree, const GPtrArray *groups)
{
    for (guint i = 1; i < groups->len; i++) {
        const RunGroup *group = groups->pdata[i];
        for (guint j = 0; j < groups->len && is_filing(group) && !group->folder->folder_role; j++)
            if (j != i && (j == 0 || is_filing(groups->pdata[j])) &&
                compare_groups(tree, group, groups->pdata[j]).are_same_runs)
                group->folder->folder_role = FOLDER_NOTHING;
    }
}

/* Whether the folder is a pull request's, or holds theirs. */
static gboolean is_of_pull_requests(const TreeNode *folder)
{
    return node_pull_request(folder) ||
           (node_child_count(folder) && node_pull_request(node_child(folder, 0)));
}

/* A workflow may be called "main" too, and as a branch its failures would not count. So it takes a
 * folder "branches", or pull requests beside it. Returns whether the groups are at least no jobs.
 */
static gboolean find_branch_folders(const GPtrArray *groups)
{
    const char *above = ((const RunGroup *)groups->pdata[0])->folder->name;
    gboolean all = g_str_equal(above, "branches"), has_pulls = FALSE, has_trunk = FALSE;
    for (guint i = 1; i < groups->len; i++)
        has_pulls |= is_of_pull_requests(((const RunGroup *)groups->pdata[i])->folder);
    for (guint i = 1; i < groups->len; i++) {
        TreeNode *folder = ((const RunGroup *)groups->pdata[i])->folder;
        gboolean is_trunk = name_is_all(folder->name, WORD_TRUNK);
        has_trunk |= is_trunk;
        if (node_pull_request(folder))
            folder->folder_role = FOLDER_NOTHING;
        else if (all || (is_trunk && has_pulls))
            folder->folder_role = FOLDER_BRANCH;
    }
    return all || has_trunk;
}

static gboolean are_jobs(const Tree *tree, const RunGroup *group, const RunGroup *other)
{
    Twins twins = compare_groups(tree, group, other);
    if (name_has_platform(group->folder->name) && name_has_platform(other->folder->name))
        return twins.are_same_runs;
    return twins.are_same_runs && !twins.were_moved &&
           (signs_same_tests(twins.signs) || (twins.signs.timed && !signs_far(twins.signs)));
}

static gboolean may_be_job(const RunGroup *group)
{
    return !group->has_jobs && group->folder->folder_role <= FOLDER_JOB;
}

static void find_job_folders(const Tree *tree, const GPtrArray *groups)
{
    const RunGroup *longest = groups->pdata[0];
    guint most = 0;
    for (guint i = 1; i < groups->len; i++) {
        const RunGroup *group = groups->pdata[i];
        if (may_be_job(group) && group->in_order->len > most) {
            longest = group;
            most = group->in_order->len;
        }
    }
    if (!most)
        return;
    for (guint i = 1; i < groups->len; i++) {
        const RunGroup *group = groups->pdata[i];
        if (may_be_job(group) && group->folder != longest->folder && are_jobs(tree, group, longest))
            group->folder->folder_role = longest->folder->folder_role = FOLDER_JOB;
    }
    /* Beside jobs, a folder with the same runs is one more, whatever its tests are. */
    for (guint i = 1; longest->folder->folder_role && i < groups->len; i++) {
        const RunGroup *group = groups->pdata[i];
        Twins twins = may_be_job(group) ? compare_groups(tree, group, longest) : (Twins){0};
        if (twins.are_same_runs && !twins.were_moved)
            group->folder->folder_role = FOLDER_JOB;
    }
}

/* linux/20240501T0230 and windows/20240501T0231 are one run, of which each job stamped its own
 * start. Returns whether a label has changed. */
static gboolean align_stamps(const Tree *tree, const GPtrArray *groups)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_autoptr(GHashTable) group_of = g_hash_table_new(NULL, NULL);
    for (guint i = 1; i < groups->len; i++) {
        const RunGroup *group = groups->pdata[i];
        if (!may_be_job(group) || !name_has_platform(group->folder->name))
            continue;
        for (guint j = 0; j < group->in_order->len; j++) {
            TreeNode *run = group->in_order->pdata[j];
            g_hash_table_insert(group_of, run, (gpointer)group->folder->name);
            if (!isnan(run->labelled.label.date))
                g_ptr_array_add(runs, run);
        }
    }
    return relabel_gather(tree, runs, group_of);
}

static void find_folder_roles(const Tree *tree, TreeNode *folder)
{
    g_autoptr(GPtrArray) groups = find_groups(folder);
    if (groups->len > 2 && align_stamps(tree, groups)) {
        g_ptr_array_unref(groups);
        groups = find_groups(folder);
    }
    find_filing_folders(tree, groups);
    if (!find_branch_folders(groups))
        find_job_folders(tree, groups);
    for (guint i = 1; i < groups->len; i++) {
        TreeNode *inner = ((const RunGroup *)groups->pdata[i])->folder;
        if (inner->folder_role != FOLDER_JOB)
            find_folder_roles(tree, inner);
    }
}

/* What the folders down to a node say of the runs below it. */
typedef struct {
    const char *workflow, *job, *branch;
    gint64 pull_request;
    const char *shape;
} Above;

/* The runs in "archive" or "older.tar.gz" are of one workflow with those that lie beside it. */
static gboolean is_shelf(const TreeNode *node)
{
    for (guint i = 0; name_has(node->name, WORD_SHELF) && i < node_child_count(node->parent); i++)
        if (node_child(node->parent, i)->rule)
            return TRUE;
    return FALSE;
}

static gboolean is_scaffolding(const Tree *tree, const TreeNode *node)
{
    static const char *const words[] = {"run", "runs", "build", "builds", "jobs", "logs", NULL};
    gboolean holds_groups = node_child_count(node) && node_child(node, 0)->holds_runs;
    return node->folder_role == FOLDER_NOTHING || g_strv_contains(words, node->name) ||
           g_str_equal(node->name, tree->book->settings->logs) ||
           g_str_equal(node->name, node->parent->name) || is_shelf(node) ||
           (g_str_equal(node->name, "branches") && holds_groups) ||
           (name_is_all(node->name, WORD_PULL) && is_of_pull_requests(node)) ||
           (g_str_equal(node->name, "merge") && node_pull_request(node->parent));
}

static const char *extend(const Tree *tree, const char *path, const char *between, const char *name)
{
    g_autofree char *longer = path ? g_strconcat(path, between, name, NULL) : g_strdup(name);
    return g_string_chunk_insert_const(tree->book->text, longer);
}

static Above descend(const Tree *tree, Above above, const TreeNode *folder)
{
    if (node_pull_request(folder))
        above.pull_request = node_pull_request(folder);
    else if (folder->folder_role == FOLDER_BRANCH)
        above.branch = folder->name;
    else if (folder->folder_role == FOLDER_JOB ||
             (above.job && !name_is_generic(folder->name) && !is_scaffolding(tree, folder)))
        above.job = extend(tree, above.job, " / ", folder->name);
    else if (!above.job && !is_scaffolding(tree, folder))
        above.workflow = extend(tree, above.workflow, "/", folder->name);
    return above;
}

static void append_path(GString *layout, const TreeNode *node, gboolean *in_job)
{
    if (!node->parent)
        return;
    append_path(layout, node->parent, in_job);
    guint groups = 0;
    for (guint i = 0; i < node_child_count(node->parent); i++)
        groups += node_child(node->parent, i)->holds_runs;
    static const char *const fields[] = {[FOLDER_WORKFLOW] = "{workflow}",
                                         [FOLDER_JOB] = "{job}",
                                         [FOLDER_BRANCH] = "{branch}",
                                         [FOLDER_NOTHING] = "*"};
    const char *field = fields[node->folder_role];
    gboolean varies = groups > 1 || node->rule || *in_job;
    *in_job |= node->folder_role == FOLDER_JOB;
    g_string_append(layout, !varies                                    ? node->name
                            : node->rule || strstr(layout->str, field) ? "*"
                                                                       : field);
    g_string_append_c(layout, '/');
}

char *run_groups_layout(const TreeNode *node)
{
    GString *layout = g_string_new(NULL);
    gboolean in_job = FALSE;
    append_path(layout, node->parent, &in_job);
    const char *rest = node->rest_role == REST_JOB ? "{job}" : "{workflow}";
    if (!node->rest_role || strstr(layout->str, rest))
        g_string_append(layout, "{run}");
    else if (g_str_has_prefix(node->name, node->labelled.rest))
        g_string_append_printf(layout, "%s%c{run}", rest, node->name[strlen(node->labelled.rest)]);
    else
        g_string_append_printf(layout, "{run}-%s", rest);
    if (!strstr(layout->str, "{job}") && node_has_job_folders(node))
        g_string_append(layout, "/{job}");
    return g_string_free(layout, FALSE);
}

/* A name below a run loses a stamp or the run's own label, or it would name another job in each
 * run: "linux-412" in run 412 is "linux". But "shard-1" in run 1 is a coincidence. */
static const char *lasting_name(const Tree *tree, const TreeNode *run, const TreeNode *node)
{
    if (!strpbrk(node->name, "0123456789") || (node->claims && claim_is_generated(node->claims)))
        return node->name;
    /* Travis numbers the jobs of build 412 as 412.1 and 412.2. */
    const char *after =
        run->labelled.label.number ? text_after(node->name, run->labelled.label.text) : NULL;
    if (after && *after == '.' && g_ascii_isdigit(after[1]))
        return g_string_chunk_insert_const(tree->book->text, after + 1);
    TreeNode named = {.labelled =
                          label_find(node->name, tree->book->settings->timezone, tree->book->text)};
    const RunLabel *label = &named.labelled.label;
    guint folders = 0;
    for (guint i = 0; named.labelled.is_whole && i < node_child_count(node->parent); i++)
        folders += node_speaks(node_child(node->parent, i));
    gboolean repeats = g_strcmp0(label->text, run->labelled.label.text) == 0 &&
                       (label->kind != LABEL_NUMBER || node_has_id(&named) || folders == 1);
    return repeats || label->kind == LABEL_DATE ? named.labelled.rest : node->name;
}

/* `below` holds the names from the run down to the node's folder. */
static void address_files(const Tree *tree, const TreeNode *run, const TreeNode *node,
                          const Above *above, GPtrArray *below)
{
    run = node->rule ? node : run;
    guint depth = below->len;
    const char *own = node == run ? "" : lasting_name(tree, run, node);
    if (*own || (node != run && !node->children))
        g_ptr_array_add(below, (gpointer)(*own ? own : "results"));
    const LabelledName *name = &run->labelled;
    for (Claim *claim = node->claims; claim; claim = claim->next) {
        Address *address = claim->address;
        if (address->rule)
            continue;
        address->rule = run->rule;
        address->label = name->label;
        address->workflow = above->workflow;
        address->branch = above->branch;
        address->shape = above->shape;
        address->pull_request = above->pull_request;
        address->run_name = name->is_whole || run->rest_role || !*name->rest ? NULL : name->rest;
        const char *job = above->job                                  ? above->job
                          : run->rest_role == REST_JOB && run != node ? name->rest
                                                                      : NULL;
        /* A layout that names no run may still say where the job's files start. */
        if (address->layout_depth <= run->depth)
            address_set_below(tree->book, address, job, (const char *const *)below->pdata,
                              below->len, name->rest);
    }
    for (guint i = 0; node->children && i < node->children->len; i++)
        address_files(tree, run, node->children->pdata[i], above, below);
    g_ptr_array_set_size(below, (gint)depth);
}

static void address_groups(const Tree *tree, const TreeNode *folder, Above above)
{
    for (guint i = 0; i < node_child_count(folder); i++) {
        TreeNode *child = node_child(folder, i);
        if (child->rule && !above.shape && node_speaks(child)) {
            g_autofree char *shape = run_groups_layout(child);
            above.shape = g_string_chunk_insert_const(tree->book->text, shape);
        }
        Above own = above;
        own.shape = child->rule ? own.shape : NULL;
        if (child->holds_runs)
            address_groups(tree, child, descend(tree, own, child));
        if (!child->rule)
            continue;
        /* "build" may be a workflow's name, so it is passed over only where another is left. */
        if (!own.workflow && !own.job && g_str_equal(folder->name, "build"))
            own.workflow = "build";
        if (child->rest_role == REST_WORKFLOW)
            own.workflow = extend(tree, own.workflow, "/", child->labelled.rest);
        own.pull_request = own.pull_request ? own.pull_request : node_pull_request(child);
        g_autoptr(GPtrArray) below = g_ptr_array_new();
        address_files(tree, child, child, &own, below);
    }
}

void run_groups_address(Tree *tree)
{
    find_folder_roles(tree, tree->root);
    address_groups(tree, tree->root, (Above){0});
}
