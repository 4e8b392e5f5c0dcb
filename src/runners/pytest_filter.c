/* pytest has no exact filter. --deselect drops each test whose node id starts with its argument,
 * and each word of -k matches any part of a test's file, class or name. So a quarantine has to
 * spare the other tests by name: those of the history, and the new ones in the test's source file.
 */
#include "runners/pytest_filter.h"

#include "base/text.h"
#include "runners/pytest_node.h"

#define KEYWORD_BYTES WORD_BYTES ".-[]"

/* Python's compiler overflows on a long chain of terms, so they form a tree. */
static void add_any_of(GString *expression, gpointer *terms, guint count)
{
    if (count == 1) {
        g_string_append(expression, *terms);
        return;
    }
    add_any_of(g_string_append(expression, "("), terms, count / 2);
    add_any_of(g_string_append(expression, " or "), terms + count / 2, count - count / 2);
    g_string_append(expression, ")");
}

static void add_none_of(GString *expression, const GPtrArray *terms)
{
    g_string_append(expression, terms->len > 1 ? "not " : "not (");
    add_any_of(expression, terms->pdata, terms->len);
    g_string_append(expression, terms->len > 1 ? "" : ")");
}

/* The longest stretch of a part that -k takes as a word. The caller frees it. */
static char *keyword_of(const char *part)
{
    const char *best = part;
    gsize length = 0;
    for (const char *at = part; *at; at++) {
        gsize here = strspn(at, KEYWORD_BYTES);
        if (here > length) {
            best = at;
            length = here;
        }
    }
    char *word = g_strndup(best, length);
    if (g_str_equal(word, "and") || g_str_equal(word, "or") || g_str_equal(word, "not"))
        *word = '\0';
    return word;
}

/* For each id, a term that matches at least its tests. */
static GPtrArray *terms_of(const GPtrArray *ids)
{
    GPtrArray *terms = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < ids->len; i++) {
        GString *term = g_string_new(NULL);
        g_auto(GStrv) parts = g_strsplit_set(ids->pdata[i], ID_MARKS, -1);
        for (char **part = parts; *part; part++) {
            g_autofree char *word = keyword_of(*part);
            if (*word)
                g_string_append_printf(term, "%s%s", term->len ? " and " : "", word);
        }
        g_ptr_array_add(terms, g_string_free(g_string_append(term, term->len ? "" : ".py"), FALSE));
    }
    return terms;
}

/* Paths as arguments would fail on a test that is gone, so shards use -k. */
void pytest_select(GString *arguments, const GPtrArray *keep, const GPtrArray *drop)
{
    g_autoptr(GString) expression = g_string_new(NULL);
    g_autoptr(GPtrArray) kept = keep ? terms_of(keep) : NULL;
    g_autoptr(GPtrArray) dropped = terms_of(drop);
    if (kept)
        add_any_of(expression, kept->pdata, kept->len);
    if (dropped->len)
        add_none_of(g_string_append(expression, kept ? " and " : ""), dropped);
    shell_add(arguments, "-k=", expression->str);
}

/* NULL unless the file lies below the working directory. */
static char *read_source(const char *node)
{
    g_autofree char *path = g_strndup(node, strcspn(node, ":"));
    char *source = NULL;
    if (!g_path_is_absolute(path) && !strstr(path, "../") &&
        g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(path, &source, NULL, NULL);
    return source;
}

/* For a test without a source. If its first folder is here, the rest of its path is wrong: a report
 * gives "tests/conf.d" and "tests/conf/d" the same name. */
static gboolean is_misplaced(const char *node)
{
    g_autofree char *folder = g_strndup(node, strcspn(node, "/"));
    return g_file_test(folder, G_FILE_TEST_IS_DIR);
}

static char *word_after(const char *line, const char *keyword)
{
    const char *rest = text_after(line, keyword);
    return rest ? g_strndup(rest, strcspn(rest, "(: ")) : NULL;
}

/* The functions in `source` that hold the test's name and more, and the other classes that have a
 * method of just that name. They are sorted. */
static GPtrArray *find_rivals(const char *source, const char *node, const char *name)
{
    GPtrArray *rivals = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) lines = g_strsplit(source ? source : "", "\n", -1);
    g_autofree char *class = NULL;
    for (char **line = lines; *line; line++) {
        const char *text = text_skip_blanks(*line);
        if (text_after(text, "class ")) {
            g_free(class);
            class = word_after(text, "class ");
        }
        g_autofree char *function =
            word_after(text, text_after(text, "async ") ? "async def " : "def ");
        if (!function || !strcasestr(function, name))
            continue;
        if (!g_str_equal(function, name))
            g_ptr_array_add(rivals, g_steal_pointer(&function));
        else if (class && text > *line && !strcasestr(node, class))
            g_ptr_array_add(rivals, g_strdup(class));
    }
    g_ptr_array_sort(rivals, text_compare_items);
    return rivals;
}

/* Spares another test by one of its words that `node` lacks, if it has one. */
static gboolean add_exception(GString *clause, const char *node, const char *other)
{
    g_autofree char *plain = g_strndup(other, strcspn(other, "["));
    const char *slash = strrchr(plain, '/');
    g_auto(GStrv) words = g_strsplit(slash ? slash + 1 : plain, "::", -1);
    for (guint i = g_strv_length(words); i-- > 0;) {
        if (strcasestr(node, words[i]) || !consists_of(words[i], KEYWORD_BYTES))
            continue;
        g_autofree char *exception = g_strconcat(" and not ", words[i], " ", NULL);
        g_autofree char *so_far = g_strconcat(clause->str, " ", NULL);
        if (!strstr(so_far, exception))
            g_string_append(clause, g_strchomp(exception));
        return TRUE;
    }
    return FALSE;
}

static gboolean add_clause(GPtrArray *clauses, const char *id, const char *node,
                           const GPtrArray *nodes, const GPtrArray *rivals)
{
    g_auto(GStrv) words = g_strsplit_set(id, ID_MARKS, -1);
    for (char **word = words; *word; word++)
        if (!consists_of(*word, KEYWORD_BYTES))
            return FALSE;
    g_autofree char *own = g_strjoinv(" and ", words);
    g_autoptr(GString) clause = g_string_new(own);
    for (guint i = 0; i < nodes->len; i++) {
        gboolean matches = nodes->pdata[i] != node;
        for (char **word = words; *word && matches; word++)
            matches = strcasestr(nodes->pdata[i], *word) != NULL;
        if (matches && !add_exception(clause, node, nodes->pdata[i]))
            return FALSE;
    }
    for (guint i = 0; i < rivals->len; i++)
        if (!add_exception(clause, node, rivals->pdata[i]))
            return FALSE;
    g_ptr_array_add(clauses, g_strdup(clause->str));
    return TRUE;
}

/* --deselect serves where it takes no other test along. The rest go into one -k expression. */
void pytest_leave_out(GString *filter, GArray *candidates)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) staying = g_ptr_array_new();
    g_autofree gboolean *is_sure = g_new(gboolean, candidates->len + 1);
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        g_ptr_array_add(nodes, pytest_node_id(candidate->test, &is_sure[i]));
        if (!candidate->is_out)
            g_ptr_array_add(staying, nodes->pdata[i]);
    }
    g_ptr_array_sort(staying, text_compare_items);
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (!candidate->is_out)
            continue;
        const char *node = nodes->pdata[i], *name = candidate->test->name;
        g_autofree char *source = read_source(node);
        g_autoptr(GPtrArray) rivals = find_rivals(source, node, name);
        if (!source && candidate->test->job->has_unnamed && !g_str_has_suffix(name, "]"))
            candidate->doubt = "neither its log nor a source file here names the tests beside it";
        else if (is_sure[i] && (source || !is_misplaced(node)) && !any_starts_with(staying, node) &&
                 !any_starts_with(rivals, name))
            shell_add(filter, "--deselect=", node);
        else if (!add_clause(clauses, candidate->id, node, nodes, rivals))
            candidate->doubt = DOUBT_NAMESAKE;
    }
    if (!clauses->len)
        return;
    g_autoptr(GString) expression = g_string_new(NULL);
    add_none_of(expression, clauses);
    shell_add(filter, "-k ", expression->str);
}
