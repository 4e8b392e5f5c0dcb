#include "placing/words.h"

#include "base/hash.h"
#include "base/pattern.h"
#include "model/matrix/lexicon.h"

static const struct {
    WordKind kind;
    const char *words;
} vocabulary[] = {
    {WORD_GENERIC,
     "allure archive artifact artifacts jobs junit log logs output report reports "
     "result results surefire target test tests testlog testreports testresults xml xunit"},
    {WORD_RUN, "build builds ci daily execution night nightly pipeline release run runs sprint "
               "week weekly"},
    {WORD_RETRY, "attempt attempts failed rerun reruns retried retries retry try"},
    {WORD_VIEW, "all combined merged suite summary"},
    {WORD_NEWEST, "current last lastbuild lastcompletedbuild lastfailedbuild laststablebuild "
                  "lastsuccessfulbuild latest newest previous"},
    {WORD_CLUTTER, "access assets attachments changelog chromedriver cobertura cov coverage css "
                   "daemon export geckodriver history htmlcov images img jacoco js lcov logcat "
                   "mysqld nginx redis "
                   "plugin plugins readme screenshot screenshots server static syslog traces "
                   "videos widgets"},
    {WORD_OUTCOME, "aborted fail failed failure pass passed success unstable"},
    {WORD_SHELF, "archive archived backup old older past"},
    {WORD_FILING, "build builds console consoles coverage data html json raw runs temporary"},
    {WORD_PULL, "mr mrs pr prs pull pulls"},
    {WORD_TRUNK, "main master trunk"},
};

static gpointer index_vocabulary(gpointer unused G_GNUC_UNUSED)
{
    GHashTable *kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(vocabulary); i++) {
        g_autofree char **words = g_strsplit(vocabulary[i].words, " ", -1);
        for (char **word = words; *word; word++) {
            guint known = GPOINTER_TO_UINT(g_hash_table_lookup(kinds, *word));
            g_hash_table_insert(kinds, *word, GUINT_TO_POINTER(known | vocabulary[i].kind));
        }
    }
    return kinds;
}

WordKind word_kinds(const char *word)
{
    static GOnce once = G_ONCE_INIT;
    char stem[24];
    gsize length = MIN(g_strlcpy(stem, word, sizeof stem), sizeof stem - 1);
    while (length && g_ascii_isdigit(stem[length - 1]))
        stem[--length] = '\0';
    return GPOINTER_TO_UINT(g_hash_table_lookup(g_once(&once, index_vocabulary, NULL), stem));
}

static gboolean continues_word(const char *at)
{
    return g_ascii_isalnum(*at) || *at == '+' || *at == '#' || (guchar)*at >= 0x80 ||
           (*at == '.' && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]));
}

GStrv name_words(const char *name)
{
    GPtrArray *words = g_ptr_array_new();
    for (const char *at = name; *at;) {
        const char *start = at++;
        if (!g_ascii_isalnum(*start) && (guchar)*start < 0x80)
            continue;
        while (continues_word(at))
            at++;
        g_ptr_array_add(words, g_ascii_strdown(start, at - start));
    }
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

gboolean name_has(const char *name, WordKind kinds)
{
    g_auto(GStrv) words = name_words(name);
    for (char **word = words; *word; word++)
        if (word_kinds(*word) & kinds)
            return TRUE;
    return FALSE;
}

gboolean name_is_all(const char *name, WordKind kinds)
{
    g_auto(GStrv) words = name_words(name);
    for (char **word = words; *word; word++)
        if (!(word_kinds(*word) & kinds) || g_ascii_isdigit((*word)[strlen(*word) - 1]))
            return FALSE;
    return *words != NULL;
}

gboolean name_is_generic(const char *name)
{
    /* Alone, "test" is a common name of a job. */
    return name_is_all(name, WORD_GENERIC) && g_ascii_strcasecmp(name, "test") != 0 &&
           g_ascii_strcasecmp(name, "tests") != 0;
}

/* Hashes, the pieces of a UUID and timestamps are different in each run. */
static gboolean is_opaque(const char *word, gboolean follows_opaque)
{
    gsize length = strspn(word, "0123456789abcdef");
    return !word[length] && (length >= 8 || (follows_opaque && length >= 4));
}

guint64 name_hash_telling(guint64 seed, const char *name)
{
    g_auto(GStrv) words = name_words(name);
    gboolean opaque = FALSE;
    for (char **word = words; *word; word++) {
        gboolean is_numbered = g_ascii_isdigit((*word)[strlen(*word) - 1]);
        WordKind mute = is_numbered ? WORD_RETRY : WORD_GENERIC | WORD_RETRY | WORD_VIEW;
        gboolean counts_tries =
            word > words && g_ascii_isdigit(**word) && word_kinds(word[-1]) & WORD_RETRY;
        opaque = is_opaque(*word, opaque);
        if (!(word_kinds(*word) & mute) && !counts_tries && !opaque)
            seed = hash_text(seed, *word);
    }
    return seed;
}

const char *name_without_pull_request(const char *name, GStringChunk *text)
{
    static Pattern *word;
    Match match;
    pattern_once(&word, "(?i)(?:^|[-_ ])" PULL_REQUEST_WORD);
    if (!pattern_find(word, name, strlen(name), 0, &match))
        return name;
    int before = (int)(match.groups[0].text - name);
    const char *after = span_end(match.groups[0]);
    g_autofree char *rest = g_strdup_printf("%.*s%s", before, name, after + (!before && *after));
    return g_string_chunk_insert(text, rest);
}

gsize platform_length(const char *text)
{
    gsize length = 0;
    AxisKind kind = lexicon_match(text, &length);
    return kind_is_certain(kind) || kind == KIND_PYTHON ? length : 0;
}

gboolean name_has_platform(const char *name)
{
    for (const char *at = name; *at; at++)
        if (g_ascii_isalpha(*at) && (at == name || !g_ascii_isalnum(at[-1])) && platform_length(at))
            return TRUE;
    return FALSE;
}
