/* The rules that say whether a set of siblings are runs. Where two readings fit, they are not: as
 * jobs, a later one's pass cannot hide an earlier one's failure. */
#pragma once

#include "placing/tree.h"

/* The children of one folder whose names hold one kind of label. */
typedef struct {
    Tree *tree;
    Node *folder;
    LabelKind kind;
    GPtrArray *members; /* Node */
    gboolean compared;
    guint pairs;
    Signs signs;
} Family;

/* The rule by which they are runs, or RULE_NONE. */
Rule family_find_rule(Family *family);

/* Whether they may be runs all the same, though no rule fits. */
gboolean family_is_doubtful(Family *family);

gboolean most_are(const Family *family, gboolean (*test)(const Node *node));

/* Whether it is a folder whose name is just a label. */
gboolean node_is_whole_folder(const Node *node);

/* Whether its label is too particular to be a shard's number or a tool's version. */
gboolean node_has_id(const Node *node);

static inline gboolean family_is_dated(Family *family)
{
    return family->kind == LABEL_DATE || family->kind == LABEL_EPOCH;
}
