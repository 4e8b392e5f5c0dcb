#include "model/matrix/crossings.h"

#include "base/hash.h"
#include "model/matrix/tokens.h"

/* A name with one token left blank. */
typedef struct {
    guint fillers;
    gboolean has_word; /* one of its fillers is no known value */
    gboolean is_grid;
} Blank;

typedef struct {
    Token *token;
    Blank *blank;
    gpointer place; /* the hash of the token's text, and of where it stands in what sort of name */
} Filler;

/* The first word of a level says what the job does: "Build x" and "Test x" are two families. */
static gboolean may_be_value(const Token *token)
{
    if (token->role != TOKEN_WORD)
        return token->role == TOKEN_VALUE;
    return !token->starts_level && !word_is_task(token->text) && !word_is_connector(token->text);
}

static void add_fillers(const GArray *tokens, GHashTable *blanks, GArray *fillers)
{
    guint64 whole = 0, sort = tokens->len;
    for (guint i = 0; i < tokens->len; i++) {
        const Token *token = token_at(tokens, i);
        whole += hash_text(i, token->text);
        if (token->starts_level && token->role == TOKEN_WORD)
            sort = hash_text(sort, token->text);
    }
    for (guint i = 0; i < tokens->len; i++) {
        Token *token = token_at(tokens, i);
        if (!may_be_value(token))
            continue;
        gpointer key = GSIZE_TO_POINTER(hash_number(whole - hash_text(i, token->text), i));
        Blank *blank = g_hash_table_lookup(blanks, key);
        if (!blank)
            g_hash_table_insert(blanks, key, blank = g_new0(Blank, 1));
        blank->fillers++;
        blank->has_word |= token->role == TOKEN_WORD;
        Filler filler = {token, blank, GSIZE_TO_POINTER(hash_text(sort + i, token->text))};
        g_array_append_val(fillers, filler);
    }
}

void crossings_mark(const GPtrArray *names)
{
    g_autoptr(GHashTable) blanks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) fillers = g_array_new(FALSE, FALSE, sizeof(Filler));
    for (guint i = 0; i < names->len; i++)
        add_fillers(names->pdata[i], blanks, fillers);

    g_autoptr(GHashTable) swapped = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) swapped_twice = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < fillers->len; i++) {
        const Filler *filler = &g_array_index(fillers, Filler, i);
        if (filler->blank->fillers > 1 && filler->blank->has_word &&
            !g_hash_table_add(swapped, filler->place))
            g_hash_table_add(swapped_twice, filler->place);
    }
    for (guint i = 0; i < fillers->len; i++) {
        const Filler *filler = &g_array_index(fillers, Filler, i);
        filler->blank->is_grid |= g_hash_table_contains(swapped_twice, filler->place);
    }
    for (guint i = 0; i < fillers->len; i++) {
        const Filler *filler = &g_array_index(fillers, Filler, i);
        if (filler->blank->is_grid) {
            filler->token->role = TOKEN_VALUE;
            filler->token->is_free = TRUE;
        }
    }
}
