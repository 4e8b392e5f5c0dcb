/* The steps: mask the ids, split each name, and compare names of one shape. */
#include "model/matrix/axes.h"

#include "model/matrix/crossings.h"
#include "model/matrix/family.h"
#include "model/matrix/ids.h"
#include "model/matrix/patterns.h"
#include "model/matrix/tokens.h"

struct AxisFinder {
    GPtrArray *patterns;
    GStringChunk *text;
    GPtrArray *arrays; /* the axes given to cells */
};

static GPtrArray *array_list_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
}

AxisFinder *axis_finder_new(const Settings *settings, GError **error)
{
    GPtrArray *patterns = patterns_compile(settings->axes, error);
    if (!patterns)
        return NULL;
    AxisFinder *finder = g_new(AxisFinder, 1);
    *finder = (AxisFinder){patterns, g_string_chunk_new(4096), array_list_new()};
    return finder;
}

void axis_finder_free(AxisFinder *finder)
{
    g_ptr_array_unref(finder->patterns);
    g_string_chunk_free(finder->text);
    g_ptr_array_unref(finder->arrays);
    g_free(finder);
}

static GPtrArray *split_names(AxisFinder *finder, const GPtrArray *cells, Hyphens hyphens)
{
    GPtrArray *names = array_list_new();
    for (guint i = 0; i < cells->len; i++) {
        const Cell *cell = cells->pdata[i];
        g_ptr_array_add(names, tokens_split(cell->series, hyphens, finder->text));
    }
    crossings_mark(names);
    return names;
}

static guint count_unknown_values(const GArray *tokens)
{
    guint count = 0;
    for (guint i = 0; i < tokens->len; i++)
        count += token_at(tokens, i)->role == TOKEN_VALUE && !token_at(tokens, i)->kind;
    return count;
}

/* Adds the member to the family of its shape, and returns that. */
static GArray *join_family(GHashTable *by_shape, Member member)
{
    g_autofree char *shape = family_shape(member.tokens);
    GArray *members = g_hash_table_lookup(by_shape, shape);
    if (!members) {
        members = g_array_new(FALSE, FALSE, sizeof(Member));
        g_hash_table_insert(by_shape, g_steal_pointer(&shape), members);
    }
    return g_array_append_val(members, member);
}

/* "linux-arm64-nolibc" has no sibling, but beside "linux-arm64-gcc" its last word is a value. */
static gboolean fits_with_word_as_value(GHashTable *by_shape, const GArray *tokens)
{
    for (guint i = 1; i < tokens->len; i++) {
        Token *token = token_at(tokens, i);
        if (token->role != TOKEN_WORD || token[-1].role != TOKEN_VALUE || token->starts_level ||
            strlen(token->gap) != 1 || !g_ascii_islower(*token->text) ||
            word_is_task(token->text) || word_is_connector(token->text))
            continue;
        token->role = TOKEN_VALUE;
        g_autofree char *shape = family_shape(tokens);
        if (g_hash_table_contains(by_shape, shape))
            return TRUE;
        token->role = TOKEN_WORD;
    }
    return FALSE;
}

/* `cells` holds one Cell for each series. */
static void infer_families(AxisFinder *finder, const GPtrArray *cells)
{
    g_autoptr(GPtrArray) joined = split_names(finder, cells, HYPHENS_JOIN);
    g_autoptr(GPtrArray) split = split_names(finder, cells, HYPHENS_SPLIT);
    g_autoptr(GHashTable) by_shape =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) families = g_ptr_array_new();
    for (guint i = 0; i < cells->len; i++) {
        /* Hyphens part words only where that shows a grid. */
        gboolean shows_grid =
            count_unknown_values(split->pdata[i]) > count_unknown_values(joined->pdata[i]);
        GArray *members = join_family(
            by_shape, (Member){cells->pdata[i], (shows_grid ? split : joined)->pdata[i]});
        if (members->len == 1)
            g_ptr_array_add(families, members);
    }
    for (guint i = 0; i < families->len; i++) {
        GArray *members = families->pdata[i];
        Member first = g_array_index(members, Member, 0);
        if (members->len == 1 && fits_with_word_as_value(by_shape, first.tokens)) {
            g_array_set_size(members, 0);
            join_family(by_shape, first);
        }
    }
    for (guint i = 0; i < families->len; i++) {
        const GArray *members = families->pdata[i];
        if (members->len)
            family_describe(&g_array_index(members, Member, 0), members->len, finder->text);
    }
}

void axis_finder_infer(AxisFinder *finder, Cell *cells, gsize count)
{
    ids_mask(cells, count, finder->text);
    g_autoptr(GHashTable) first_of_series = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) inferred = g_ptr_array_new();
    for (Cell *cell = cells; cell < cells + count; cell++) {
        cell->family = NULL;
        cell->axes = g_array_new(FALSE, FALSE, sizeof(AxisValue));
        g_ptr_array_add(finder->arrays, cell->axes);
        if (patterns_apply(finder->patterns, cell, finder->text) ||
            g_hash_table_contains(first_of_series, cell->series))
            continue;
        g_hash_table_insert(first_of_series, cell->series, cell);
        g_ptr_array_add(inferred, cell);
    }
    infer_families(finder, inferred);
    for (Cell *cell = cells; cell < cells + count; cell++) {
        if (cell->family)
            continue;
        const Cell *first = g_hash_table_lookup(first_of_series, cell->series);
        cell->family = first->family;
        cell->axes = first->axes;
    }
    ids_separate(cells, count, finder->text);
}
