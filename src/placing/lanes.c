#include "placing/lanes.h"

#include "base/pattern.h"
#include "placing/words.h"

enum { MOST_PAIRS = 12, ONE_NIGHT = 12 * 3600 };

/* The runs below one folder, by their labels. */
typedef struct {
    Node *folder;
    GHashTable *runs;
    GPtrArray *in_order;
} Lane;

static void lane_free(gpointer data)
{
    Lane *lane = data;
    g_hash_table_unref(lane->runs);
    g_ptr_array_unref(lane->in_order);
    g_free(lane);
}

/* FALSE once a run turns out to have jobs or a description of its own, so that the lane is no job.
 */
static gboolean collect_runs(Lane *lane, Node *node)
{
    gboolean has_runs_within = FALSE;
    for (guint i = 0; node->rule && i < node_child_count(node); i++)
        has_runs_within |= node_child(node, i)->rule != RULE_NONE;
    if (node->rule && !has_runs_within) {
        g_hash_table_insert(lane->runs, (char *)node->labelled.label.text, node);
        g_ptr_array_add(lane->in_order, node);
        return lane->in_order->len > MOST_PAIRS ||
               !(node->rest_role || node_has_job_folders(node) || node_is_described(node));
    }
    for (guint i = 0; (node->holds_runs || node->rule) && i < node_child_count(node); i++)
        if (!collect_runs(lane, node_child(node, i)))
            return FALSE;
    return TRUE;
}

/* Whether the two are jobs of the same runs. Two counters also both reach 7, on different days, and
 * a folder that was moved shows the same runs twice. */
static gboolean share_runs(const Tree *tree, const Lane *lane, const Lane *other)
{
    Signs signs = {0};
    guint shared = 0, other_night = 0, moved = 0;
    for (guint i = 0; i < lane->in_order->len; i++) {
        Node *run = lane->in_order->pdata[i];
        Node *twin = g_hash_table_lookup(other->runs, run->labelled.label.text);
        if (!twin || shared++ >= MOST_PAIRS)
            continue;
        const Contents *a = node_contents(run), *b = node_contents(twin);
        signs_add(&signs, tree, run, twin);
        other_night +=
            run->labelled.label.kind == LABEL_NUMBER && fabs(a->start - b->start) > ONE_NIGHT;
        moved += a->content == b->content && a->arrival != b->arrival && !isnan(a->start);
    }
    if (2 * shared <= MIN(lane->in_order->len, other->in_order->len) ||
        2 * other_night > signs.timed)
        return FALSE;
    if (name_has_platform(lane->folder->name) && name_has_platform(other->folder->name))
        return TRUE;
    return moved < MIN(shared, MOST_PAIRS) &&
           (signs_same_tests(signs) || (signs.timed && !signs_far(signs)));
}

static void find_job_folders(const Tree *tree, const Node *folder)
{
    g_autoptr(GPtrArray) lanes = g_ptr_array_new_with_free_func(lane_free);
    guint candidates = 0;
    gboolean are_branches = FALSE;
    for (guint i = 0; i < node_child_count(folder); i++) {
        candidates += node_child(folder, i)->holds_runs;
        are_branches |= name_is_all(node_child(folder, i)->name, WORD_TRUNK);
    }
    const Lane *longest = NULL;
    for (guint i = 0; candidates > 1 && !are_branches && i < node_child_count(folder); i++) {
        Lane *lane = g_new(Lane, 1);
        *lane = (Lane){node_child(folder, i), g_hash_table_new(g_str_hash, g_str_equal),
                       g_ptr_array_new()};
        if (!lane->folder->holds_runs || !collect_runs(lane, lane->folder)) {
            lane_free(lane);
            continue;
        }
        g_ptr_array_add(lanes, lane);
        longest = longest && longest->in_order->len >= lane->in_order->len ? longest : lane;
    }
    for (guint i = 0; i < lanes->len; i++) {
        const Lane *lane = lanes->pdata[i];
        if (lane != longest && share_runs(tree, lane, longest))
            lane->folder->is_job = longest->folder->is_job = TRUE;
    }
    for (guint i = 0; candidates && i < node_child_count(folder); i++)
        if (node_child(folder, i)->holds_runs && !node_child(folder, i)->is_job)
            find_job_folders(tree, node_child(folder, i));
}

/* What the folders down to a node say of the runs below it. */
typedef struct {
    const char *workflow, *job;
    gint64 pull_request;
    const char *shape;
} Above;

/* The runs in "archive" or "older.tar.gz" are of one workflow with those that lie beside it. */
static gboolean is_shelf(const Node *node)
{
    for (guint i = 0; name_has(node->name, WORD_SHELF) && i < node_child_count(node->parent); i++)
        if (node_child(node->parent, i)->rule)
            return TRUE;
    return FALSE;
}

static gboolean is_scaffolding(const Tree *tree, const Node *node)
{
    static const char *const words[] = {"run", "runs", "build", "builds", "jobs", "logs", NULL};
    return g_strv_contains(words, node->name) ||
           g_str_equal(node->name, tree->book->settings->logs) ||
           g_str_equal(node->name, node->parent->name) || is_shelf(node);
}

/* The number of "pr-123", or of "123" in a folder "pull". */
static gint64 pull_request_of(const Node *node)
{
    static Pattern *pull;
    g_autofree char *names = g_strconcat(node->parent->name, "/", node->name, NULL);
    Match match;
    pattern_once(&pull, "(?i)(?:^(?:prs?|pulls?|mrs?)/|/(?:pr|pull|mr)[-_]?)(\\d{1,9})$");
    return pattern_find(pull, names, strlen(names), 0, &match)
               ? g_ascii_strtoll(match.groups[1].text, NULL, 10)
               : 0;
}

static const char *extend(const Tree *tree, const char *path, const char *between, const char *name)
{
    g_autofree char *longer = path ? g_strconcat(path, between, name, NULL) : g_strdup(name);
    return g_string_chunk_insert_const(tree->book->text, longer);
}

static Above descend(const Tree *tree, Above above, const Node *folder)
{
    gint64 pull_request = pull_request_of(folder);
    if (pull_request)
        above.pull_request = pull_request;
    else if (folder->is_job ||
             (above.job && !name_is_generic(folder->name) && !is_scaffolding(tree, folder)))
        above.job = extend(tree, above.job, " / ", folder->name);
    else if (!above.job && !is_scaffolding(tree, folder))
        above.workflow = extend(tree, above.workflow, "/", folder->name);
    return above;
}

static void append_path(GString *layout, const Node *node, gboolean *in_job)
{
    if (!node->parent)
        return;
    append_path(layout, node->parent, in_job);
    guint lanes = 0;
    for (guint i = 0; i < node_child_count(node->parent); i++)
        lanes += node_child(node->parent, i)->holds_runs;
    const char *field = node->is_job ? "{job}" : "{workflow}";
    gboolean varies = lanes > 1 || node->rule || *in_job;
    *in_job |= node->is_job;
    g_string_append(layout, !varies                                    ? node->name
                            : node->rule || strstr(layout->str, field) ? "*"
                                                                       : field);
    g_string_append_c(layout, '/');
}

char *lanes_layout(const Node *node)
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

static void address_files(const Tree *tree, const Node *run, const Node *node, const Above *above)
{
    run = node->rule ? node : run;
    const LabelledName *name = &run->labelled;
    for (Claim *claim = node->claims; claim; claim = claim->next) {
        Address *address = claim->address;
        if (address->rule)
            continue;
        address->rule = run->rule;
        address->label = name->label;
        address->workflow = above->workflow;
        address->shape = above->shape;
        address->pull_request = above->pull_request;
        address->run_name = name->is_whole || run->rest_role || !*name->rest ? NULL : name->rest;
        const char *job = above->job                                  ? above->job
                          : run->rest_role == REST_JOB && run != node ? name->rest
                                                                      : NULL;
        /* A layout that names no run may still say where the job's files start. */
        if (!address->fits_layout || address->below <= address->parts + run->depth)
            address_set_below(tree->book, address, job, run->depth, name->rest);
    }
    for (guint i = 0; i < node_child_count(node); i++)
        address_files(tree, run, node_child(node, i), above);
}

static void address_lanes(const Tree *tree, const Node *folder, Above above)
{
    for (guint i = 0; i < node_child_count(folder); i++) {
        Node *child = node_child(folder, i);
        if (child->rule && !above.shape && node_speaks(child)) {
            g_autofree char *shape = lanes_layout(child);
            above.shape = g_string_chunk_insert_const(tree->book->text, shape);
        }
        Above own = above;
        own.shape = child->rule ? own.shape : NULL;
        if (child->holds_runs)
            address_lanes(tree, child, descend(tree, own, child));
        if (!child->rule)
            continue;
        /* "build" may be a workflow's name, so it is passed over only where another is left. */
        if (!own.workflow && !own.job && g_str_equal(folder->name, "build"))
            own.workflow = "build";
        if (child->rest_role == REST_WORKFLOW)
            own.workflow = extend(tree, own.workflow, "/", child->labelled.rest);
        own.pull_request = own.pull_request ? own.pull_request : pull_request_of(child);
        address_files(tree, child, child, &own);
    }
}

void lanes_address(Tree *tree)
{
    find_job_folders(tree, tree->root);
    address_lanes(tree, tree->root, (Above){0});
}
