#include "model/matrix/columns.h"

#include "base/text.h"

/* How well a value suits a column that longer rows have filled. */
enum { FIT_OTHER_KIND, FIT_UNCERTAIN, FIT_SAME_KIND = 3, FIT_SAME_VALUE = 6 };

static void clear_column(gpointer column)
{
    g_free(((Column *)column)->tokens);
}

static Column *add_column(GArray *columns, guint row_count)
{
    Column column = {.tokens = g_new0(Token *, row_count)};
    g_array_append_val(columns, column);
    return &g_array_index(columns, Column, columns->len - 1);
}

/* What one column holds so far. */
typedef struct {
    GHashTable *values;
    guint32 kinds; /* a bit for each */
} Profile;

static guint fit(const Profile *profile, const Token *token)
{
    if (g_hash_table_contains(profile->values, token->text))
        return FIT_SAME_VALUE;
    if (profile->kinds & (1U << token->kind))
        return FIT_SAME_KIND;
    return kind_is_certain(token->kind) || profile->kinds >> KIND_OS ? FIT_OTHER_KIND
                                                                     : FIT_UNCERTAIN;
}

/* The service leaves out empty values, so a short row fills some of the columns, in their order.
 * This picks those that fit best, and the leftmost among equals. */
static void place_row(GArray *columns, Profile *profiles, const Row *row, guint row_index)
{
    guint slack = columns->len - row->count + 1;
    /* best[i * slack + s]: the fit of the values from i on, once s columns were passed over. */
    g_autofree guint *best = g_new0(guint, (row->count + 1) * (gsize)slack);
    for (guint i = row->count; i-- > 0;)
        for (guint s = slack; s-- > 0;) {
            guint here = fit(&profiles[i + s], &row->tokens[i]) + best[(i + 1) * slack + s];
            best[i * slack + s] = s + 1 < slack ? MAX(here, best[i * slack + s + 1]) : here;
        }
    for (guint i = 0, s = 0; i < row->count; i++) {
        Token *token = &row->tokens[i];
        while (fit(&profiles[i + s], token) + best[(i + 1) * slack + s] < best[i * slack + s])
            s++;
        g_array_index(columns, Column, i + s).tokens[row_index] = token;
        g_hash_table_add(profiles[i + s].values, (gpointer)token->text);
        profiles[i + s].kinds |= 1U << token->kind;
    }
}

static void align_by_order(GArray *columns, const Row *rows, guint row_count)
{
    guint width = 0;
    for (guint r = 0; r < row_count; r++)
        width = MAX(width, rows[r].count);
    g_autofree Profile *profiles = g_new0(Profile, width);
    for (guint c = 0; c < width; c++) {
        add_column(columns, row_count);
        profiles[c].values = g_hash_table_new(NULL, NULL);
    }
    for (guint count = width; count > 0; count--)
        for (guint r = 0; r < row_count; r++)
            if (rows[r].count == count)
                place_row(columns, profiles, &rows[r], r);
    for (guint c = 0; c < width; c++)
        g_hash_table_unref(profiles[c].values);
}

/* What must not lie in two columns: a kind that is certain, or else the very word. Numbers and
 * switches are values of any axis, and give NULL. */
static gpointer identity_of(const Token *token)
{
    if (kind_is_certain(token->kind))
        return GUINT_TO_POINTER(token->kind);
    return token->kind <= KIND_STEM ? (gpointer)token->text : NULL;
}

static AxisKind column_kind_of(const Token *token)
{
    if (kind_is_release(token->kind))
        return KIND_VERSION;
    return token->kind == KIND_STEM ? KIND_NONE : token->kind;
}

static gboolean row_repeats(const Row *row, gpointer identity)
{
    guint seen = 0;
    for (guint i = 0; i < row->count; i++)
        seen += identity_of(&row->tokens[i]) == identity;
    return seen > 1;
}

/* Whether the order is no guide: it puts "gcc" first in one name and "clang" second in another.
 * Outside brackets it is enough that "gcc" and "arm64" share a column. */
static gboolean order_misleads(const GArray *columns, const Row *rows, guint row_count)
{
    g_autoptr(GHashTable) homes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) scattered = g_hash_table_new(NULL, NULL);
    for (guint c = 0; c < columns->len; c++) {
        Column *column = &g_array_index(columns, Column, c);
        const Token *first = NULL;
        for (guint r = 0; r < row_count; r++) {
            const Token *token = column->tokens[r];
            gpointer identity = token ? identity_of(token) : NULL;
            if (!identity)
                continue;
            if (token->role != TOKEN_ITEM && !token->is_free) {
                if (first && column_kind_of(first) != column_kind_of(token))
                    return TRUE;
                first = token;
            }
            gpointer home = g_hash_table_lookup(homes, identity);
            if (home && home != column)
                g_hash_table_add(scattered, identity);
            g_hash_table_insert(homes, identity, column);
        }
    }
    /* An upgrade from one system to another rightly has two columns of systems. */
    for (guint r = 0; r < row_count && g_hash_table_size(scattered); r++)
        for (guint i = 0; i < rows[r].count; i++)
            if (row_repeats(&rows[r], identity_of(&rows[r].tokens[i])))
                g_hash_table_remove(scattered, identity_of(&rows[r].tokens[i]));
    return g_hash_table_size(scattered) > 0;
}

/* Gives each kind a column of its own. A plain word goes where it went before, so those are placed
 * first, and the new words take the columns that are left. */
static void align_by_kind(GArray *columns, const Row *rows, guint row_count)
{
    g_autoptr(GHashTable) homes = g_hash_table_new(NULL, NULL); /* a column's index, plus 1 */
    for (guint r = 0; r < row_count; r++) {
        g_autoptr(GPtrArray) newcomers = g_ptr_array_new();
        for (Token *token = rows[r].tokens; token < rows[r].tokens + rows[r].count; token++) {
            guint home = GPOINTER_TO_UINT(g_hash_table_lookup(homes, token->text));
            if (home && !g_array_index(columns, Column, home - 1).tokens[r])
                g_array_index(columns, Column, home - 1).tokens[r] = token;
            else
                g_ptr_array_add(newcomers, token);
        }
        for (guint i = 0; i < newcomers->len; i++) {
            Token *token = newcomers->pdata[i];
            guint c = 0;
            while (c < columns->len &&
                   (g_array_index(columns, Column, c).tokens[r] ||
                    g_array_index(columns, Column, c).kind != column_kind_of(token)))
                c++;
            if (c == columns->len)
                add_column(columns, row_count)->kind = column_kind_of(token);
            g_array_index(columns, Column, c).tokens[r] = token;
            if (!g_hash_table_contains(homes, token->text))
                g_hash_table_insert(homes, (gpointer)token->text, GUINT_TO_POINTER(c + 1));
        }
    }
}

/* One value is cut at different lengths, as the values before it differ: the shortest stands. */
static void unify_cut_values(Column *column, guint row_count)
{
    g_autoptr(GHashTable) cut = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint r = 0; r < row_count; r++)
        if (column->tokens[r] && column->tokens[r]->is_cut)
            g_hash_table_add(cut, (gpointer)column->tokens[r]->text);
    for (guint r = 0; r < row_count; r++) {
        Token *token = column->tokens[r];
        for (int length = 1; token && token->is_cut && token->text[length]; length++) {
            g_autofree char *start = g_strdup_printf("%.*s" CUT_MARK, length, token->text);
            const char *shorter = g_hash_table_lookup(cut, start);
            if (shorter) {
                token->text = shorter;
                break;
            }
        }
    }
}

/* Where the value starts in "Python 3.12", "mode fast", "os: linux" or "jdk=8"; else NULL. */
static const char *skip_label(const Token *token, gsize *label_length)
{
    const char *end = token->text;
    while (g_ascii_isalpha(*end) || (end > token->text && *end && strchr("_-.", *end)))
        end++;
    const char *value = end + strspn(end, " :=");
    *label_length = (gsize)(end - token->text);
    if (!*label_length || value == end || !*value)
        return NULL;
    g_autofree char *label = g_strndup(token->text, *label_length);
    if (memchr(end, '=', (gsize)(value - end)) || text_after(end, ": ") || word_is_label(label))
        return value;
    return *end == ' ' && g_ascii_isdigit(*value) && !kind_is_certain(token->kind) ? value : NULL;
}

static const char *intern_lower(const char *start, gsize length, GStringChunk *text)
{
    g_autofree char *lower = g_ascii_strdown(start, (gssize)length);
    return g_string_chunk_insert_const(text, lower);
}

/* A label counts once one value shows it to be one, as "Python 3.12" does for "Python pypy". */
static void lift_label(Column *column, guint row_count, GStringChunk *text)
{
    const Token *labelled = NULL;
    const char *value = NULL;
    gsize length = 0;
    for (guint r = 0; r < row_count && !value; r++)
        if ((labelled = column->tokens[r]))
            value = skip_label(labelled, &length);
    if (!value)
        return;
    const char *label = labelled->text;
    gsize prefix = (gsize)(value - label);
    for (guint r = 0; r < row_count; r++) {
        const Token *token = column->tokens[r];
        if (token && (strncmp(token->text, label, prefix) != 0 || !token->text[prefix]))
            return;
    }
    column->name = intern_lower(label, length, text);
    for (guint r = 0; r < row_count; r++)
        if (column->tokens[r])
            column->tokens[r]->text =
                g_string_chunk_insert_const(text, column->tokens[r]->text + prefix);
}

/* "CTK11.8" and "CTK12.4" are values of "ctk". */
static const char *common_stem(const Column *column, guint row_count, GStringChunk *text)
{
    const char *stem = NULL;
    for (guint r = 0; r < row_count; r++) {
        const Token *token = column->tokens[r];
        if (!token)
            continue;
        const char *own = intern_lower(token->text, strcspn(token->text, "0123456789{"), text);
        if (strlen(own) < 2 || (stem && own != stem))
            return NULL;
        stem = own;
    }
    return stem;
}

static void describe(Column *column, guint row_count, GStringChunk *text)
{
    guint votes[KIND_COUNT] = {0}, filled = 0;
    const Token *first = column->tokens[0];
    for (guint r = 0; r < row_count; r++) {
        const Token *token = column->tokens[r];
        column->varies |= !token || !first || token->text != first->text;
        if (token) {
            votes[token->kind]++;
            filled++;
        }
    }
    if (votes[KIND_VERSION])
        votes[KIND_VERSION] += votes[KIND_NUMBER];
    column->kind = KIND_NONE;
    for (AxisKind kind = KIND_STEM; kind < KIND_COUNT; kind++)
        if (votes[kind] * 2 >= filled)
            column->kind = kind;
    if (votes[KIND_STEM] == filled && !column->name)
        column->name = common_stem(column, row_count, text);
}

GArray *columns_align(const Row *rows, guint row_count, GStringChunk *text)
{
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(Column));
    g_array_set_clear_func(columns, clear_column);
    align_by_order(columns, rows, row_count);
    if (order_misleads(columns, rows, row_count))
        align_by_kind(g_array_set_size(columns, 0), rows, row_count);
    for (guint c = 0; c < columns->len; c++) {
        Column *column = &g_array_index(columns, Column, c);
        unify_cut_values(column, row_count);
        if (rows[0].tokens->role == TOKEN_ITEM)
            lift_label(column, row_count, text);
        describe(column, row_count, text);
    }
    return columns;
}
