#include "findings/triage/echoes.h"

#include <math.h>
#include <string.h>

#include "base/pattern.h"
#include "findings/triage/source_tree.h"

enum { STEM_LENGTH = 5 };

/* Adds the stem of each word: "Factors" and "factorise" both give "facto". */
static void add_words(GHashTable *words, const char *text, gsize length)
{
    static const char *const everywhere[] = {"test", "the", "and", "for",   "with", "not",
                                             "add",  "fix", "use", "when",  "from", "get",
                                             "set",  "new", "all", "shoul", NULL};
    static Pattern *pattern;
    pattern_once(&pattern, "[A-Z][a-z]{2,}|[a-z]{3,}|[A-Z]{3,}(?![a-z])");
    Match match;
    for (gsize from = 0; pattern_find(pattern, text, length, from, &match);) {
        Span word = match.groups[0];
        gsize singular = word.length - (word.text[word.length - 1] == 's');
        g_autofree char *stem = g_ascii_strdown(word.text, (gssize)MIN(singular, STEM_LENGTH));
        if (!g_strv_contains(everywhere, stem))
            g_hash_table_add(words, g_steal_pointer(&stem));
        from = (gsize)(word.text - text) + word.length;
    }
}

static GHashTable *words_of_text(const char *text)
{
    GHashTable *words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_words(words, text ? text : "", text ? strlen(text) : 0);
    return words;
}

static GHashTable *words_of_commit(const Commit *commit)
{
    GHashTable *words = words_of_text(commit->subject);
    g_auto(GStrv) files = g_strsplit(commit->files ? commit->files : "", "\n", -1);
    for (char **file = files; *file; file++) {
        Span name = path_stem(*file);
        if (!path_is_documentation(*file))
            add_words(words, name.text, name.length);
    }
    return words;
}

/* `said` has the words of each commit. */
static void add_echoes(GArray *echoes, const GPtrArray *said, const char *name)
{
    g_autoptr(GHashTable) wanted = words_of_text(name);
    g_autofree gpointer *stems = g_hash_table_get_keys_as_array(wanted, NULL);
    g_autofree guint *shared = g_new0(guint, said->len);
    for (gpointer *stem = stems; *stem; stem++) {
        guint sharers = 0;
        for (guint i = 0; i < said->len; i++)
            sharers += (guint)g_hash_table_contains(said->pdata[i], *stem);
        for (guint i = 0; i < said->len; i++) {
            if (!g_hash_table_contains(said->pdata[i], *stem))
                continue;
            shared[i]++;
            /* A large commit has many words by chance. */
            g_array_index(echoes, Echo, i).weight +=
                1 / (sharers * sqrt(g_hash_table_size(said->pdata[i])));
        }
    }
    for (guint i = 0; i < said->len; i++) {
        Echo *echo = &g_array_index(echoes, Echo, i);
        if (!echo->name && 2 * shared[i] > g_hash_table_size(wanted))
            echo->name = name;
    }
}

GArray *echoes_measure(const GPtrArray *names, const GArray *commits)
{
    GArray *echoes = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Echo)), commits->len);
    g_autoptr(GPtrArray) said = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < commits->len; i++)
        g_ptr_array_add(said, words_of_commit(&g_array_index(commits, Commit, i)));
    for (guint i = 0; i < names->len; i++)
        add_echoes(echoes, said, names->pdata[i]);
    return echoes;
}
