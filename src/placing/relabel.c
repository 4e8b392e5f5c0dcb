#include "placing/relabel.h"

#include "base/dates.h"
#include "base/pattern.h"
#include "base/text.h"
#include "placing/words.h"

/* Files that one command wrote follow each other within this many seconds. */
enum { SAME_COMMAND = 600 };

static TreeNode *node_at(const GPtrArray *nodes, guint index)
{
    return nodes->pdata[index];
}

static const char *join(const Tree *tree, const char *first, const char *between,
                        const char *second)
{
    g_autofree char *text = g_strconcat(first, between, second, NULL);
    return g_string_chunk_insert(tree->book->text, text);
}

void relabel_numeric_hashes(const TreeNode *folder)
{
    gsize length = 0;
    guint hashes = 0;
    for (guint i = 0; i < node_child_count(folder); i++) {
        const TreeNode *child = node_child(folder, i);
        if (child->labelled.label.kind == LABEL_COMMIT && !*child->labelled.rest) {
            length = strlen(child->name);
            hashes++;
        }
    }
    for (guint i = 0; 2 * hashes >= node_child_count(folder) && i < node_child_count(folder); i++) {
        TreeNode *child = node_child(folder, i);
        if (child->labelled.label.kind && strlen(child->name) == length &&
            strspn(child->name, "0123456789abcdef") == length)
            child->labelled = (LabelledName){
                {LABEL_COMMIT,
                 child->labelled.label.number ? child->labelled.label.text : child->name,
                 .commit = child->name, .date = NAN},
                "",
                TRUE,
                {NAN, NAN}};
    }
}

void relabel_counted(const Tree *tree, const TreeNode *folder)
{
    const char *counted = NULL;
    for (guint i = 0; i < node_child_count(folder); i++) {
        LabelledName *name = &node_child(folder, i)->labelled;
        const char *after = counted && !name->label.kind ? text_after(name->rest, counted) : NULL;
        LabelledName number = label_find(after ? after : "", NULL, tree->book->text);
        if (number.label.kind == LABEL_NUMBER && !*number.rest)
            *name = (LabelledName){number.label, counted, FALSE, {NAN, NAN}};
        else if (name->label.kind == LABEL_NUMBER && *name->rest)
            counted = name->rest;
        TreeNode *before = i ? node_child(folder, i - 1) : NULL;
        const char *suffix = before && !before->children
                                 ? text_after(node_child(folder, i)->name, before->name)
                                 : NULL;
        if (suffix && counted && !before->labelled.label.kind && name->rest == counted &&
            *suffix != '.' && g_str_equal(before->name, counted) &&
            !isnan(node_contents(before)->start))
            before->labelled.label = label_find("0", NULL, tree->book->text).label;
    }
}

/* 01-02-2024 is the first of February if 13-02-2024 lies beside it. */
static void settle_day_and_month(const Tree *tree, const GPtrArray *runs)
{
    gboolean ruled_out[2] = {FALSE, FALSE};
    for (guint i = 0; i < runs->len; i++) {
        const double *readings = node_at(runs, i)->labelled.readings;
        for (int j = 0; j < 2; j++)
            ruled_out[j] |= isnan(readings[j]) && !isnan(readings[!j]);
    }
    for (guint i = 0; ruled_out[0] != ruled_out[1] && i < runs->len; i++) {
        LabelledName *name = &node_at(runs, i)->labelled;
        if (isnan(name->label.date))
            label_set_date(&name->label, name->readings[ruled_out[0]], tree->book->text);
    }
}

static int compare_dates(gconstpointer a, gconstpointer b)
{
    return g_strcmp0((*(TreeNode *const *)a)->labelled.label.sequence,
                     (*(TreeNode *const *)b)->labelled.label.sequence);
}

static gboolean is_other_work(const Tree *tree, TreeNode *before, TreeNode *node, const char *work)
{
    if (name_has_platform(work))
        return TRUE;
    Signs signs = {0};
    signs_add(&signs, tree, before, node);
    return !signs_same_tests(signs);
}

gboolean relabel_gather(const Tree *tree, GPtrArray *runs, GHashTable *work_of)
{
    g_ptr_array_sort(runs, compare_dates);
    g_autoptr(GHashTable) gathered = g_hash_table_new(g_str_hash, g_str_equal);
    double last_date = NAN;
    gboolean has_changed = FALSE;
    for (guint i = 0; i < runs->len; i++) {
        LabelledName *name = &node_at(runs, i)->labelled;
        const char *work = work_of ? g_hash_table_lookup(work_of, node_at(runs, i)) : name->rest;
        gboolean follows =
            name->label.date - last_date <= SAME_COMMAND && !g_hash_table_contains(gathered, work);
        gboolean is_simultaneous = name->label.date == last_date;
        last_date = name->label.date;
        if (follows && (is_simultaneous ||
                        is_other_work(tree, node_at(runs, i - 1), node_at(runs, i), work))) {
            has_changed |= !is_simultaneous;
            name->label = node_at(runs, i - 1)->labelled.label;
        } else {
            g_hash_table_remove_all(gathered);
        }
        g_hash_table_add(gathered, (char *)work);
    }
    return has_changed;
}

/* Maps each word of the names' rests to its one label, or to NULL if it occurs with several. */
static GHashTable *index_words(const GPtrArray *runs)
{
    GHashTable *labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < runs->len; i++) {
        const LabelledName *name = &node_at(runs, i)->labelled;
        g_autofree char **words = g_strsplit_set(name->rest, "-_ ", -1);
        for (char **word = words; *word; word++) {
            gpointer known = NULL;
            gboolean recurs = g_hash_table_lookup_extended(labels, *word, NULL, &known) &&
                              g_strcmp0(known, name->label.text) != 0;
            g_hash_table_replace(labels, *word, recurs ? NULL : (gpointer)name->label.text);
        }
    }
    return labels;
}

/* Sorts the words of a rest into those that recur or name a platform, and the others. A word such
 * as PASSED is neither. */
static void split_rest(const char *rest, GHashTable *labels, GString *kept, GString *stray)
{
    g_string_truncate(kept, 0);
    g_string_truncate(stray, 0);
    for (const char *at = rest; *at;) {
        gsize before = strspn(at, "-_ "), length = strcspn(at + before, "-_ ");
        g_autofree char *word = g_strndup(at + before, length);
        gsize platform = platform_length(at + before);
        length = MAX(length, platform);
        GString *into = !platform && g_hash_table_lookup(labels, word) ? stray : kept;
        gsize skipped = into->len ? 0 : before;
        if (!name_is_all(word, WORD_OUTCOME))
            g_string_append_len(into, at + skipped, (gssize)(before + length - skipped));
        at += before + length;
    }
}

static guint count_distinct(const GPtrArray *runs, gsize offset)
{
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < runs->len; i++)
        g_hash_table_add(texts, G_STRUCT_MEMBER(char *, runs->pdata[i], offset));
    return g_hash_table_size(texts);
}

/* In nightly-20240501-p2jsr, a word that no other night has is part of the label, not a job's name.
 */
static void drop_stray_words(const Tree *tree, const GPtrArray *runs)
{
    g_autoptr(GHashTable) labels = index_words(runs);
    g_autoptr(GString) kept = g_string_new(NULL);
    g_autoptr(GString) stray = g_string_new(NULL);
    guint with_stray = 0, with_digits = 0;
    for (guint i = 0; i < runs->len; i++) {
        split_rest(node_at(runs, i)->labelled.rest, labels, kept, stray);
        with_stray += stray->len > 0;
        with_digits += strpbrk(stray->str, "0123456789") != NULL;
    }
    guint label_count = count_distinct(runs, offsetof(TreeNode, labelled.label.text));
    guint enough_labels = !with_digits ? 3 : node_has_job_folders(node_at(runs, 0)) ? 1 : 2;
    if (2 * with_stray <= runs->len || label_count < enough_labels)
        g_hash_table_remove_all(labels);
    g_autoptr(GPtrArray) strays = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < runs->len; i++) {
        LabelledName *name = &node_at(runs, i)->labelled;
        split_rest(name->rest, labels, kept, stray);
        name->rest = g_string_chunk_insert(tree->book->text, kept->str);
        g_ptr_array_add(strays, g_strdup(stray->str));
        if (!name->label.commit)
            name->label.commit = label_find(stray->str, NULL, tree->book->text).label.commit;
    }
    if (count_distinct(runs, offsetof(TreeNode, labelled.rest)) > 1)
        return;
    for (guint i = 0; i < runs->len; i++) {
        RunLabel *label = &node_at(runs, i)->labelled.label;
        if (*(char *)strays->pdata[i])
            label->text = join(tree, label->text, "-", strays->pdata[i]);
    }
}

/* A rotated name passes to another run each night, and tools count in either direction. logrotate,
 * which renames files, gives the oldest the highest number. */
static void relabel_rotated(const Tree *tree, TreeNode *node)
{
    gint64 number = node->labelled.label.number;
    g_autofree char *sequence =
        g_strdup_printf("r%19" G_GINT64_FORMAT, node->children ? number : G_MAXINT64 - number);
    gboolean is_dated = !isnan(node_contents(node)->start);
    node->labelled.label =
        (RunLabel){.text = node->name,
                   .sequence = is_dated ? NULL : g_string_chunk_insert(tree->book->text, sequence),
                   .date = NAN,
                   .is_reused = TRUE};
}

void relabel_runs(const Tree *tree, GPtrArray *runs)
{
    for (guint i = 0; i < runs->len; i++) {
        TreeNode *node = node_at(runs, i);
        if (node->rule == RULE_ROTATED)
            relabel_rotated(tree, node);
    }
    if (node_at(runs, 0)->rule == RULE_SESSIONS) {
        relabel_sessions(tree, runs, TRUE);
        return;
    }
    if (node_at(runs, 0)->rule == RULE_OTHER_TIMES && !node_at(runs, 0)->labelled.label.kind) {
        for (guint i = 0; i < runs->len; i++)
            node_at(runs, i)->labelled =
                (LabelledName){{.text = node_at(runs, i)->name, .date = NAN}, ""};
        return;
    }
    settle_day_and_month(tree, runs);
    if (node_at(runs, 0)->labelled.is_whole && node_at(runs, 0)->children)
        return;
    if (count_distinct(runs, offsetof(TreeNode, labelled.rest)) > 1) {
        relabel_gather(tree, runs, NULL);
        drop_stray_words(tree, runs);
    }
    if (count_distinct(runs, offsetof(TreeNode, labelled.rest)) == 1)
        return;
    gboolean share_labels =
        count_distinct(runs, offsetof(TreeNode, labelled.label.text)) < runs->len;
    for (guint i = 0; i < runs->len; i++) {
        TreeNode *node = node_at(runs, i);
        if (*node->labelled.rest)
            node->rest_role =
                share_labels || !node_has_job_folders(node) ? REST_JOB : REST_WORKFLOW;
    }
}

static int compare_starts(gconstpointer a, gconstpointer b)
{
    return ORDER(node_contents(*(TreeNode *const *)a)->start,
                 node_contents(*(TreeNode *const *)b)->start);
}

guint relabel_sessions(const Tree *tree, GPtrArray *files, gboolean for_good)
{
    g_ptr_array_sort(files, compare_starts);
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    const char *session = NULL;
    guint count = 0;
    for (guint i = 0; i < files->len; i++) {
        TreeNode *file = node_at(files, i);
        const GArray *own = node_tests(tree, file);
        Signs signs = {0};
        if (i)
            signs_add(&signs, tree, node_at(files, i - 1), file);
        gboolean repeats = own->len && g_hash_table_contains(
                                           tests, GUINT_TO_POINTER(g_array_index(own, guint32, 0)));
        if (!i || (repeats && !signs.together)) {
            g_hash_table_remove_all(tests);
            session = g_string_chunk_insert(tree->book->text,
                                            date_format(node_contents(file)->start).text);
            count++;
        }
        for (guint j = 0; j < own->len; j++)
            g_hash_table_add(tests, GUINT_TO_POINTER(g_array_index(own, guint32, j)));
        if (for_good)
            file->labelled = (LabelledName){{.text = session, .date = NAN}, ""};
    }
    return count;
}

void relabel_within(const Tree *tree, TreeNode *node)
{
    const RunLabel *outer = &node->parent->labelled.label;
    RunLabel *label = &node->labelled.label;
    node->rule = node->parent->rule;
    label->text = join(tree, outer->text, "/", label->text);
    label->commit = label->commit ? label->commit : outer->commit;
    label->number = label->number ? label->number : outer->number;
    if (outer->sequence && isnan(label->date))
        label->sequence = join(tree, outer->sequence, "", label->sequence ? label->sequence : "");
    label->date = isnan(label->date) ? outer->date : label->date;
}

void relabel_times_of_day(const Tree *tree, const TreeNode *day)
{
    static Pattern *time_of_day;
    const RunLabel *outer = &day->labelled.label;
    for (guint i = 0; outer->kind == LABEL_DATE && i < node_child_count(day); i++) {
        TreeNode *child = node_child(day, i);
        pattern_once(&time_of_day,
                     "^(?:[01]\\d|2[0-3])(?:[-_.:][0-5]\\d(?:[-_.:][0-5]\\d)?|[0-5]\\d[0-5]\\d)Z?$"
                     "|^0\\d[0-5]\\d$");
        if (!pattern_matches(time_of_day, child->name, strlen(child->name)))
            continue;
        LabelledName both = label_find(join(tree, outer->text, "T", child->name),
                                       tree->book->settings->timezone, tree->book->text);
        if (both.is_whole) {
            child->labelled = both;
            child->rule = RULE_DATE;
        }
    }
}

gboolean name_is_newest(const TreeNode *node, const TreeNode *run)
{
    return name_has(node->name, WORD_NEWEST) || g_str_equal(node->name, run->labelled.rest);
}

void relabel_beside(TreeNode *node, const TreeNode *run)
{
    gboolean is_rotated = run->rule == RULE_ROTATED;
    node->rule = is_rotated ? RULE_ROTATED : RULE_BESIDE_RUNS;
    RunLabel label = node->labelled.label;
    if (!g_str_equal(node->labelled.rest, run->labelled.rest))
        label.text = node->name;
    if (!label.kind || is_rotated)
        label = (RunLabel){.text = node->name,
                           .sequence = is_rotated && run->labelled.label.sequence ? "r~" : NULL,
                           .date = NAN,
                           .is_reused = name_is_newest(node, run)};
    gboolean is_namesake = g_str_equal(node->name, run->labelled.rest);
    node->rest_role = is_namesake ? run->rest_role : REST_NOTHING;
    node->labelled =
        (LabelledName){label, run->rest_role && !is_namesake ? "" : run->labelled.rest};
}
