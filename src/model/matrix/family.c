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

/* "linux" is a sibling of "gcc", but not of the job "release", nor "flake8" of "go1.22". */
static void append_sort(GString *shape, const Token *value)
{
    if (value->kind == KIND_STEM)
        g_string_append_len(shape, value->text, (gssize)strcspn(value->text, "0123456789{"));
    else if (kind_is_release(value->kind))
        g_string_append_printf(shape, "%d", KIND_VERSION);
    else if (kind_is_certain(value->kind) && value->kind != KIND_BUILD)
        g_string_append_printf(shape, "%d", KIND_OS);
    else
        g_string_append_printf(shape, "%d", value->kind);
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
        else if (token->role == TOKEN_VALUE && !token->is_free)
            append_sort(shape, token);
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

/* A column that is to become an axis. */
typedef struct {
    Token **tokens;   /* by member; NULL where it has none */
    const char *name; /* NULL if nothing says what the values are */
    gboolean is_switch;
    gboolean varies;
    gboolean is_redundant;
} Axis;

typedef struct {
    const Member *members;
    guint count;
    GStringChunk *text;
    GArray *axes; /* Axis */
} Family;

static void clear_axis(gpointer axis)
{
    g_free(((Axis *)axis)->tokens);
}

static void add_axis(Family *family, Column *column, const char *label)
{
    g_autofree char *lower = label ? g_ascii_strdown(label, -1) : NULL;
    const char *name = lower ? g_string_chunk_insert_const(family->text, lower) : column->name;
    Axis axis = {g_steal_pointer(&column->tokens), name ? name : kind_axis_name(column->kind),
                 column->kind == KIND_SWITCH, column->varies};
    for (guint m = 0; m < family->count; m++)
        if (axis.tokens[m])
            axis.tokens[m]->is_dropped = TRUE;
    g_array_append_val(family->axes, axis);
}

/* How many pairs of values two axes have, if each value goes with one value of the other; else 0.
 */
static guint count_fixed_pairs(const Axis *one, const Axis *other, guint count)
{
    g_autoptr(GHashTable) forward = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) backward = g_hash_table_new(NULL, NULL);
    for (guint m = 0; m < count; m++) {
        if (!one->tokens[m] != !other->tokens[m])
            return 0;
        gpointer left = one->tokens[m] ? (gpointer)one->tokens[m]->text : NULL;
        gpointer right = other->tokens[m] ? (gpointer)other->tokens[m]->text : NULL;
        gpointer partner = g_hash_table_lookup(forward, left);
        if (partner ? partner != right : g_hash_table_lookup(backward, right) != NULL)
            return 0;
        g_hash_table_insert(forward, left, right);
        g_hash_table_insert(backward, right, left);
    }
    return g_hash_table_size(forward);
}

/* "gcc, g++" and "clang, clang++" are one choice. "linux, gcc" and "windows, msvc" may be two, so
 * axes that each have a name of their own stay unless the same pairs come again and again. */
static gboolean always_agree(const Axis *one, const Axis *other, guint count)
{
    guint pairs = count_fixed_pairs(one, other, count);
    gboolean both_named = one->name && other->name;
    if (!pairs || (both_named && g_str_equal(one->name, other->name)))
        return pairs > 0;
    /* Two values that never change show nothing, unless they are the same. */
    if (!one->varies)
        return one->tokens[0]->text == other->tokens[0]->text;
    return !both_named || pairs * 2 <= count;
}

static void mark_redundant_axes(Family *family)
{
    Axis *axes = (Axis *)(void *)family->axes->data;
    for (guint later = 1; later < family->axes->len; later++)
        for (guint earlier = 0; earlier < later && !axes[later].is_redundant; earlier++) {
            if (axes[earlier].is_redundant ||
                !always_agree(&axes[earlier], &axes[later], family->count))
                continue;
            gboolean later_says_more =
                !axes[earlier].name && (axes[later].name || axes[earlier].is_switch);
            axes[later_says_more ? earlier : later].is_redundant = TRUE;
        }
}

/* `taken` holds the names so far. A second axis of systems is the "second os". */
static const char *name_axis(const Axis *axis, GPtrArray *taken, GStringChunk *text)
{
    static const char *const ordinals[] = {"", "second ", "third ", "fourth ", "fifth ", "sixth "};
    const char *base = axis->name ? axis->name : axis->is_switch ? "option" : "variant";
    guint earlier = 0;
    for (guint i = 0; i < taken->len; i++)
        earlier += g_str_equal(taken->pdata[i], base);
    g_ptr_array_add(taken, (gpointer)base);
    g_autofree char *name = earlier < G_N_ELEMENTS(ordinals)
                                ? g_strconcat(ordinals[earlier], base, NULL)
                                : g_strdup_printf("%s no. %u", base, earlier + 1);
    return g_string_chunk_insert_const(text, name);
}

static void give_axes_to_cells(const Family *family)
{
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    for (guint i = 0; i < family->axes->len; i++) {
        const Axis *axis = &g_array_index(family->axes, Axis, i);
        if (axis->is_redundant)
            continue;
        const char *name = name_axis(axis, taken, family->text);
        for (guint m = 0; m < family->count; m++) {
            AxisValue value = {name, axis->tokens[m] ? axis->tokens[m]->text : NULL};
            if (value.value)
                g_array_append_val(family->members[m].cell->axes, value);
        }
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
        Column *column = &g_array_index(columns, Column, c);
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

/* NULL for a job that is named by values alone, such as "linux-gcc". */
static char *words_left(const GArray *tokens, GStringChunk *text)
{
    g_autoptr(GString) name = g_string_new(NULL);
    tokens_join(tokens, name);
    return name->len ? g_string_chunk_insert_const(text, name->str) : NULL;
}

void family_describe(const Member *members, guint count, GStringChunk *text)
{
    g_autoptr(GArray) axes = g_array_new(FALSE, FALSE, sizeof(Axis));
    g_array_set_clear_func(axes, clear_axis);
    Family family = {members, count, text, axes};
    const GArray *tokens = members[0].tokens;
    char *name = NULL;
    gboolean is_unexpanded = has_unknown(tokens);
    if (!is_unexpanded && (count > 1 || has_plain_list(tokens))) {
        add_places(&family);
        mark_redundant_axes(&family);
        give_axes_to_cells(&family);
        name = axes->len ? words_left(tokens, text) : NULL;
    }
    for (guint m = 0; m < count; m++) {
        if (is_unexpanded) {
            drop_unknown(members[m].tokens);
            name = words_left(members[m].tokens, text);
        }
        members[m].cell->family = name ? name : members[m].cell->series;
    }
}
