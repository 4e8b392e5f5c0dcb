#include "findings/triage/source_tree.h"

#include "base/pattern.h"
#include "base/text.h"

#define GO_TESTS "*_test.go"

struct SourceTree {
    GStringChunk *text;
    GHashTable *by_name;  /* from a file's name to the array of its paths */
    GHashTable *by_topic; /* likewise from path_topic, for source files */
};

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static gboolean matches(Pattern **slot, const char *source, const char *text)
{
    return pattern_matches(pattern_once(slot, source), text, strlen(text));
}

char *path_tidy(const char *path)
{
    g_autofree char *copy = g_strdelimit(g_strdup(path), "\\", '/');
    const char *start = copy;
    while (text_after(start, "./") || text_after(start, "../"))
        start = strchr(start, '/') + 1;
    return g_strdup(start);
}

static gboolean ends_with_path(const char *path, const char *tail)
{
    gsize length = strlen(path), tail_length = strlen(tail);
    return g_str_has_suffix(path, tail) &&
           (length == tail_length || path[length - tail_length - 1] == '/');
}

gboolean paths_agree(const char *a, const char *b)
{
    return ends_with_path(a, b) || ends_with_path(b, a);
}

Span path_stem(const char *path)
{
    const char *name = file_name(path);
    return (Span){name, strcspn(name, ".")};
}

char *path_topic(const char *path)
{
    static const char *const endings[] = {"unittest", "testcase", "tests", "test", "spec"};
    GString *topic = g_string_new(NULL);
    Span stem = path_stem(path);
    for (gsize i = 0; i < stem.length; i++)
        if (g_ascii_isalnum(stem.text[i]))
            g_string_append_c(topic, g_ascii_tolower(stem.text[i]));
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(topic->str, endings[i]))
            g_string_truncate(topic, topic->len - strlen(endings[i]));
    if (text_after(topic->str, "test"))
        g_string_erase(topic, 0, strlen("test"));
    return g_string_free(topic, FALSE);
}

gboolean path_is_test(const char *path)
{
    static Pattern *slot;
    return matches(&slot,
                   "^(?:test_|Test[A-Z])|(?:[._-](?:unit)?tests?|[._-]spec|[a-z]Tests?)\\.\\w+$",
                   file_name(path));
}

gboolean path_is_documentation(const char *path)
{
    static Pattern *slot;
    return matches(&slot,
                   "(?i)^docs?/|\\.(?:md|rst|adoc)$|(?:^|/)(?:readme|licen[cs]e|copying|authors|"
                   "changelog|news|codeowners)(?:\\.txt)?$",
                   path);
}

static gboolean is_source(const char *path)
{
    static Pattern *slot;
    return !matches(&slot,
                    "(?i)\\.(?:md|rst|adoc|txt|xml|json|ya?ml|toml|html|snap|png|svg|jpg|csv|log|"
                    "out|good|expected|golden|class|pyc|o)$",
                    path);
}

static void add_to(GHashTable *index, char *key, const char *path)
{
    GPtrArray *paths = g_hash_table_lookup(index, key);
    if (!paths)
        g_hash_table_insert(index, key, paths = g_ptr_array_new());
    g_ptr_array_add(paths, (char *)path);
}

static void add_file(SourceTree *tree, const char *path)
{
    const char *name = file_name(path);
    add_to(tree->by_name, (char *)name, path);
    g_autofree char *topic = path_topic(name);
    if (*topic && is_source(name))
        add_to(tree->by_topic, g_string_chunk_insert_const(tree->text, topic), path);
    if (g_str_has_suffix(name, "_test.go")) {
        g_autofree char *package = g_strdup_printf("%.*s%s", (int)(name - path), path, GO_TESTS);
        add_to(tree->by_name, (char *)GO_TESTS, g_string_chunk_insert_const(tree->text, package));
    }
}

static GHashTable *index_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

SourceTree *source_tree_new(const char *files)
{
    SourceTree *tree = g_new(SourceTree, 1);
    *tree = (SourceTree){g_string_chunk_new(4096), index_new(), index_new()};
    for (const char *line = files; line && *line;) {
        gsize length = strcspn(line, "\n");
        add_file(tree, g_string_chunk_insert_len(tree->text, line, (gssize)length));
        line += length + (line[length] == '\n');
    }
    return tree;
}

void source_tree_free(SourceTree *tree)
{
    g_hash_table_unref(tree->by_name);
    g_hash_table_unref(tree->by_topic);
    g_string_chunk_free(tree->text);
    g_free(tree);
}

const char *source_tree_find(const SourceTree *tree, const char *path)
{
    g_autofree char *tidy = path_tidy(path);
    const GPtrArray *namesakes = g_hash_table_lookup(tree->by_name, file_name(tidy));
    const char *within = NULL, *around = NULL;
    guint around_count = 0;
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        const char *file = namesakes->pdata[i];
        if (ends_with_path(tidy, file)) {
            within = within && strlen(within) > strlen(file) ? within : file;
        } else if (file != around && ends_with_path(file, tidy)) {
            around = file;
            around_count++;
        }
    }
    /* "net/conftest.py" is "tests/net/conftest.py", and not the "conftest.py" at the top. */
    if (around_count && g_strcmp0(within, tidy) != 0)
        return around_count == 1 ? around : NULL;
    return within;
}

gboolean source_tree_may_have(const SourceTree *tree, const char *path)
{
    return g_hash_table_size(tree->by_name) ? source_tree_find(tree, path) != NULL : *path != '/';
}

/* How many of the words before `index` name the folders above the file, innermost first. */
static guint count_shared_folders(const GPtrArray *words, guint index, const char *path)
{
    guint count = 0;
    for (const char *end = file_name(path) - 1; count < index && end > path; count++) {
        const char *word = words->pdata[index - count - 1], *start = end;
        while (start > path && start[-1] != '/')
            start--;
        if (strlen(word) != (gsize)(end - start) ||
            g_ascii_strncasecmp(word, start, strlen(word)) != 0)
            break;
        end = start - 1;
    }
    return count;
}

/* 0 if the file is not the test's. A word alone proves little, unless the file is among tests. */
static guint rate_file(const GPtrArray *words, guint index, const char *path)
{
    static Pattern *tests;
    const char *rest = text_after(file_name(path), words->pdata[index]);
    gboolean is_exact = rest && (!*rest || *rest == '.');
    gboolean is_test = matches(&tests, "(?i)test|spec", path);
    guint folders = count_shared_folders(words, index, path);
    if ((!is_exact && index + 1 < words->len) || (!is_test && !folders))
        return 0;
    return 4 * folders + (is_test ? 2 : 0) + (is_exact ? 1 : 0);
}

/* In "tests.net.test_dial.TestDial", the file is named by the last word or the one before it. */
static const char *find_by_words(const SourceTree *tree, const char *qualifier)
{
    g_auto(GStrv) pieces = g_strsplit_set(qualifier, "./\\:$+#, ", -1);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (char **piece = pieces; *piece; piece++)
        if (**piece && !g_ascii_isdigit(**piece))
            g_ptr_array_add(words, *piece);
    const char *best = NULL;
    guint best_rating = 0;
    for (guint index = MAX(words->len, 2) - 2; index < words->len; index++) {
        g_autofree char *topic = path_topic(words->pdata[index]);
        const GPtrArray *files = g_hash_table_lookup(tree->by_topic, topic);
        for (guint i = 0; files && i < files->len; i++) {
            guint rating = rate_file(words, index, files->pdata[i]);
            if (rating > best_rating)
                best = files->pdata[i];
            else if (rating == best_rating && best != files->pdata[i])
                best = NULL;
            best_rating = MAX(best_rating, rating);
        }
    }
    return best;
}

static const char *find_named_file(const SourceTree *tree, const char *name)
{
    const char *end = name ? strstr(name, "::") : NULL;
    g_autofree char *path = end ? g_strndup(name, (gsize)(end - name)) : g_strdup(name);
    return path && strchr(file_name(path), '.') ? source_tree_find(tree, path) : NULL;
}

const char *source_tree_find_test(const SourceTree *tree, const Test *test)
{
    static Pattern *go_name;
    if (!g_hash_table_size(tree->by_name))
        return NULL;
    const char *file = find_named_file(tree, test->suite);
    file = file ? file : find_named_file(tree, test->name);
    if (!file && test->suite && strchr(test->suite, '/') &&
        matches(&go_name, "^(?:Test|Example|Fuzz)", test->name)) {
        g_autofree char *package = g_strconcat(test->suite, "/", GO_TESTS, NULL);
        file = source_tree_find(tree, package);
    }
    if (file)
        return file;
    /* Rust has the modules in the name: "net::dial::tests::connects". */
    const char *last = g_strrstr(test->name, "::");
    g_autofree char *qualifier = g_strdup_printf("%s.%.*s", test->suite ? test->suite : "",
                                                 last ? (int)(last - test->name) : 0, test->name);
    return find_by_words(tree, qualifier);
}
