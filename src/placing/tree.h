/* All files as one tree of names, in which siblings.c finds the runs and run_groups.c what lies
 * above them. A file and a folder of one name, such as 101.log and 101/, are one node. */
#pragma once

#include "placing/claim.h"

/* What the files at and below a node come to. */
typedef struct {
    GPtrArray *claims; /* those that speak */
    double start, end;
    guint64 content;
    gint64 arrival; /* the first command that brought any of them */
    GArray *tests;  /* guint32, ascending; NULL until two nodes are compared */
} Contents;

/* What the rest of a run's name stands for, as "linux" in "linux-2024-05-01" is a job. */
typedef enum { REST_NOTHING, REST_JOB, REST_WORKFLOW } RestRole;

/* What the name of a folder above runs stands for. */
typedef enum { FOLDER_WORKFLOW, FOLDER_JOB, FOLDER_BRANCH, FOLDER_NOTHING } FolderRole;

typedef struct TreeNode {
    const char *name;
    struct TreeNode *parent;
    guint depth;         /* how many parts its path has */
    GPtrArray *children; /* TreeNode, by name; NULL for a file */
    Claim *claims;
    LabelledName labelled;
    Contents *contents; /* NULL until it is asked for */

    /* Where the node is a run. */
    Rule rule;
    RestRole rest_role;

    gboolean holds_runs;
    FolderRole folder_role; /* where it holds runs */
} TreeNode;

typedef struct {
    TreeNode *root;
    GPtrArray *nodes;
    AddressBook *book;
    const ResultSource *results;
} Tree;

/* Of the claims that no option or layout gives a run. */
Tree *tree_new(GArray *claims, AddressBook *book, const ResultSource *results);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

static inline guint node_child_count(const TreeNode *node)
{
    return node->children ? node->children->len : 0;
}

static inline TreeNode *node_child(const TreeNode *node, guint index)
{
    return node->children->pdata[index];
}

const Contents *node_contents(TreeNode *node);

/* The ids of the tests at and below it, ascending. */
const GArray *node_tests(const Tree *tree, TreeNode *node);

/* Whether a file there says which run it is of. */
gboolean node_is_described(TreeNode *node);

static inline gboolean node_speaks(TreeNode *node)
{
    return node_contents(node)->claims->len > 0;
}

/* The number of "pr-123", of "123" in a folder "pull", or of "123" that holds only "merge", as
 * GitHub's ref does. Otherwise 0. */
gint64 node_pull_request(const TreeNode *node);

/* Whether a folder below it could be a job: one that speaks, and has a name of its own. */
gboolean node_has_job_folders(const TreeNode *node);

/* Over how many of some pairs of nodes each sign shows. */
typedef struct {
    guint timed;    /* both state a time */
    guint together; /* their times overlap, or nearly */
    guint far;      /* an hour or more lies between them */
    guint tested;   /* both name tests */
    guint same;     /* they share half of the tests of the one with fewer */
} Signs;

void signs_add(Signs *signs, const Tree *tree, TreeNode *first, TreeNode *second);

/* clang-format off */
static inline gboolean signs_together(Signs s) { return 2 * s.together > s.timed; }
static inline gboolean signs_apart(Signs s) { return s.timed && !signs_together(s); }
static inline gboolean signs_far(Signs s) { return 2 * s.far > s.timed; }
static inline gboolean signs_same_tests(Signs s) { return s.tested && 2 * s.same >= s.tested; }
static inline gboolean signs_other_tests(Signs s) { return s.tested && !signs_same_tests(s); }
/* clang-format on */
