/* A name's label, as the names around it correct it. */
#pragma once

#include "placing/tree.h"

/* Among hashes, 3926088 is one too. */
void relabel_numeric_hashes(const TreeNode *folder);

/* Gives a number to names that belong to a counter beside them: windows-10 between windows-9 and
 * windows-12, and a dated report.json before report_001.json. */
void relabel_counted(const Tree *tree, const TreeNode *folder);

/* Gives siblings that were just found to be runs their final labels, and says whether the rest of
 * each name is a job's. */
void relabel_runs(const Tree *tree, GPtrArray *runs);

/* A runner that writes a file for each spec fills one folder with many runs. A run goes on until
 * its tests come again, after a pause. Returns how many there are, and labels them if `for_good`.
 * The files must all state a time. */
guint relabel_sessions(const Tree *tree, GPtrArray *files, gboolean for_good);

/* Makes a run of a node within a run, with a label of both names. */
void relabel_within(const Tree *tree, TreeNode *node);

/* Does so for the children of a day that are times, as in 2024-05-01/02-30-00. */
void relabel_times_of_day(const Tree *tree, const TreeNode *day);

/* Whether the newest run takes the node's name over each night: "latest", or "out" beside "out.1".
 */
gboolean name_is_newest(const TreeNode *node, const TreeNode *run);

/* Makes a run of a node whose name says less than that of the run beside it. */
void relabel_beside(TreeNode *node, const TreeNode *run);

/* linux-0230.xml and windows-0231.xml, or a report for each class, are one run: it goes on while
 * different work follows within minutes. `work_of` names each node's work; if it is NULL, the rest
 * of the node's name does. Returns whether a node took another time's label. */
gboolean relabel_gather(const Tree *tree, GPtrArray *runs, GHashTable *work_of);
