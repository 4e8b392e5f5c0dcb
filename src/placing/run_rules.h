/* The rules that say whether a set of siblings are runs. Where two readings fit, they are not: as
 * jobs, a later one's pass cannot hide an earlier one's failure. */
#pragma once

#include "placing/tree.h"

/* The children of one folder whose names hold one kind of label. */
typedef struct {
    Tree *tree;
    TreeNode *folder;
    LabelKind kind;
    GPtrArray *members; /* TreeNode */
    gboolean compared;
    guint pairs;
    Signs signs;
} Siblings;

/* The rule by which they are runs, or RULE_NONE. */
Rule siblings_find_rule(Siblings *siblings);

/* Whether they may be runs all the same, though no rule fits. */
gboolean siblings_are_doubtful(Siblings *siblings);

gboolean most_are(const Siblings *siblings, gboolean (*test)(const TreeNode *node));

/* Whether it is a folder whose name is just a label. */
gboolean node_is_whole_folder(const TreeNode *node);

/* Whether its label is too particular to be a shard's number or a tool's version. */
gboolean node_has_id(const TreeNode *node);

static inline gboolean siblings_are_dated(Siblings *siblings)
{
    return siblings->kind == LABEL_DATE || siblings->kind == LABEL_EPOCH;
}
