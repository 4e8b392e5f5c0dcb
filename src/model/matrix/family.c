#include "model/matrix/family.h"

#include <string.h>

#include "model/matrix/columns.h"

/* Whether the token at `index` belongs to the same list, or stretch of values, as the one before.
 */
static gboolean continues_place(const GArray *tokens, guint index)
{
    const Token *token = token_at(tokens, index);
    return token->role != TOKEN_WORD && !token->starts_level && !token->starts_list &&
           token[-1].role == token->role;
}

char *family_shape(const GArray *tokens)
{
    GString *shape = g_string_new(NULL);
    for (guint i = 0; i < tokens->len; i++) {
        const Token *token = token_at(tokens, i);
        if (continues_place(tokens, i))
            continue;
        g_string_append_c(shape, token->starts_level ? '\n' : '\t');
        g_string_append_c(shape, (char)('a' + token->role));
        if (token->role == TOKEN_WORD)
            g_string_append(shape, token->text);
        /* The job "release" is no sibling of "linux", nor "flake8" of "go1.22". */
        else if (token->role != TOKEN_VALUE || token->is_free)
            continue;
        else if (token->kind == KIND_STEM)
            g_string_append_len(shape, token->text, (gssize)strcspn(token->text, "0123456789{"));
        else
            g_string_append_printf(shape, "%d",
                                   kind_is_release(token->kind) ? KIND_VERSION : token->kind);
    }
    return g_string_free(shape, FALSE);
}

static gboolean has_unknown(const GArray *tokens)
{
    for (guint i = 0; i < tokens->len; i++)
        if (token_at(tokens, i)->role == TOKEN_UNKNOWN)
            return TRUE;
    return FALSE;
}

/* With no sibling to compare, "(rust)" is still a matrix but "(fast profile)" a remark. */
static gboolean has_plain_list(const GArray *tokens)
{
    for (guint i = 0; i < tokens->len; i++) {
        const Token *token = token_at(tokens, i);
        if (token->role != TOKEN_ITEM)
            continue;
        if (token->kind != KIND_NONE || token->is_cut || !strchr(token->text, ' ') ||
            g_ascii_isdigit(token->text[strlen(token->text) - 1]) ||
            (!token->starts_list && !token->starts_level && strchr(token->gap, ',')))
            return TRUE;
    }
    return FALSE;
}

/* Drops the words that only lead up to the value at `index`. The name's first word stays, so that
 * "Python 3.9" belongs to "Python". */
static void drop_lead_in(const GArray *tokens, guint index, gboolean has_label)
{
    if (has_label && (index > 1 || word_is_label(token_at(tokens, 0)->text)))
        token_at(tokens, --index)->is_dropped = TRUE;
    for (; !token_at(tokens, index)->starts_level; index--) {
        Token *before = token_at(tokens, index - 1);
        if (before->role != TOKEN_WORD || !word_is_connector(before->text))
            break;
        before->is_dropped = TRUE;
    }
}

/* A job that was skipped before its name was expanded has a family, but no cell in it. */
static void drop_unknown(const GArray *tokens)
{
    for (guint i = 0; i < tokens->len; i++) {
        Token *token = token_at(tokens, i);
        if (token->role != TOKEN_UNKNOWN && token->role != TOKEN_ITEM)
            continue;
        token->is_dropped = TRUE;
        if (!token->starts_list && !continues_place(tokens, i))
            drop_lead_in(tokens, i, tokens_has_label(tokens, i));
    }
}

typedef struct {
    const Member *members;
    guint count;
    GStringChunk *text;
    GPtrArray *axis_names;
} Family;

static const char *add_axis_name(Family *family, const char *wanted)
{
    g_autofree char *base = g_ascii_strdown(wanted ? wanted : "axis", -1);
    g_autofree char *name =
        wanted ? g_strdup(base) : g_strdup_printf("%s%u", base, family->axis_names->len + 1);
    for (guint n = 2; g_ptr_array_find_with_equal_func(family->axis_names, name, g_str_equal, NULL);
         n++) {
        g_free(name);
        name = g_strdup_printf("%s%u", base, n);
    }
    char *interned = g_string_chunk_insert_const(family->text, name);
    g_ptr_array_add(family->axis_names, interned);
    return interned;
}

static void add_axis(Family *family, const Column *column, const char *label)
{
    const char *axis = add_axis_name(family, label          ? label
                                             : column->name ? column->name
                                                            : kind_axis_name(column->kind));
    for (guint m = 0; m < family->count; m++) {
        Token *token = column->tokens[m];
        if (!token)
            continue;
        AxisValue value = {axis, token->text};
        g_array_append_val(family->members[m].cell->axes, value);
        token->is_dropped = TRUE;
    }
}

/* In "ubuntu-22.04-gcc" beside "ubuntu-22.04-clang", the system is as plain as the compiler. */
static gboolean is_joined_value(const Row *row, const Token *token)
{
    if (!token || row->count < 2 || !kind_is_certain(token->kind) ||
        (token->starts_level && token->kind == KIND_BUILD))
        return FALSE;
    const char *gap = token == row->tokens ? token[1].gap : token->gap;
    return g_str_equal(gap, "-") || g_str_equal(gap, "_");
}

/* Makes axes of the values at one place. `rows` has each member's. */
static void add_place(Family *family, const Row *rows)
{
    const GArray *tokens = family->members[0].tokens;
    const Token *first = rows[0].tokens;
    guint index = (guint)(first - token_at(tokens, 0));
    gboolean is_list = first->role == TOKEN_ITEM;
    gboolean has_label = !is_list && tokens_has_label(tokens, index);
    g_autoptr(GArray) columns = columns_align(rows, family->count, family->text);
    for (guint c = 0; c < columns->len; c++) {
        const Column *column = &g_array_index(columns, Column, c);
        gboolean is_first = column->tokens[0] == first;
        gboolean is_announced = is_first && (first->is_free || (has_label && index > 1));
        gboolean is_plain = is_announced || is_joined_value(&rows[0], column->tokens[0]);
        if (is_list || column->varies || (is_plain && family->count > 1))
            add_axis(family, column, is_first && has_label ? first[-1].text : NULL);
    }
    if (first->is_dropped && !is_list)
        drop_lead_in(tokens, index, has_label);
}

/* Moves `row` on to the member's next list or stretch of values. */
static gboolean next_place(const GArray *tokens, Row *row)
{
    guint start = row->tokens ? (guint)(row->tokens - token_at(tokens, 0)) + row->count : 0;
    while (start < tokens->len && token_at(tokens, start)->role == TOKEN_WORD)
        start++;
    if (start == tokens->len)
        return FALSE;
    guint end = start + 1;
    while (end < tokens->len && continues_place(tokens, end))
        end++;
    *row = (Row){token_at(tokens, start), end - start};
    return TRUE;
}

static void add_places(Family *family)
{
    g_autofree Row *rows = g_new0(Row, family->count);
    while (next_place(family->members[0].tokens, &rows[0])) {
        for (guint m = 1; m < family->count; m++)
            next_place(family->members[m].tokens, &rows[m]);
        add_place(family, rows);
    }
}

/* Jobs that are named by values alone, such as "linux-gcc", are the family "(os, compiler)". */
static char *name_family(const Family *family)
{
    g_autoptr(GString) name = g_string_new(NULL);
    tokens_join(family->members[0].tokens, name);
    if (!name->len && family->axis_names->len) {
        for (guint i = 0; i < family->axis_names->len; i++)
            g_string_append_printf(name, "%s%s", i ? ", " : "(",
                                   (char *)family->axis_names->pdata[i]);
        g_string_append_c(name, ')');
    }
    return name->len ? g_string_chunk_insert_const(family->text, name->str) : NULL;
}

void family_describe(const Member *members, guint count, GStringChunk *text)
{
    g_autoptr(GPtrArray) axis_names = g_ptr_array_new();
    Family family = {members, count, text, axis_names};
    const GArray *tokens = members[0].tokens;
    if (has_unknown(tokens)) {
        for (guint m = 0; m < count; m++) {
            Family alone = {&members[m], 1, text, axis_names};
            drop_unknown(members[m].tokens);
            members[m].cell->family = name_family(&alone);
        }
    } else if (count > 1 || has_plain_list(tokens)) {
        add_places(&family);
        char *name = axis_names->len ? name_family(&family) : NULL;
        for (guint m = 0; m < count; m++)
            members[m].cell->family = name;
    }
    for (guint m = 0; m < count; m++)
        if (!members[m].cell->family)
            members[m].cell->family = members[m].cell->series;
}
