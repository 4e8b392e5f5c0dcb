#include "readers/outline.h"

enum { BLOCK_BYTES = 64 * 1024 };

void vocabulary_init(Vocabulary *vocabulary)
{
    *vocabulary = (Vocabulary){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void vocabulary_clear(Vocabulary *vocabulary)
{
    g_hash_table_unref(vocabulary->names);
}

const char *vocabulary_add(Vocabulary *vocabulary, const char *name)
{
    if (!g_hash_table_contains(vocabulary->names, name))
        g_hash_table_add(vocabulary->names, g_strdup(name));
    return g_hash_table_lookup(vocabulary->names, name);
}

void outline_init(Outline *outline, const Vocabulary *vocabulary, RootVisitor visit, gpointer data)
{
    *outline = (Outline){.vocabulary = vocabulary,
                         .visit = visit,
                         .data = data,
                         .blocks = g_ptr_array_new_with_free_func(g_free),
                         .scratch = g_string_new(NULL)};
    outline_new_block(outline, 0);
}

void outline_clear(Outline *outline)
{
    g_ptr_array_unref(outline->blocks);
    g_clear_pointer(&outline->other_names, g_hash_table_unref);
    g_string_free(outline->scratch, TRUE);
    g_clear_pointer(&outline->tokener, json_tokener_free);
}

const char *outline_text(Outline *outline, const Node *node)
{
    if (!node->text)
        return NULL;
    if (node->is_escaped) {
        if (!outline->tokener)
            outline->tokener = json_tokener_new();
        json_tokener_reset(outline->tokener);
        /* The quotes are still around the text. */
        g_autoptr(json_object) string =
            json_tokener_parse_ex(outline->tokener, node->text - 1, (int)node->length + 2);
        if (string)
            return g_string_assign(outline->scratch, json_object_get_string(string))->str;
    }
    g_string_truncate(outline->scratch, 0);
    return g_string_append_len(outline->scratch, node->text, node->length)->str;
}

const char *outline_name(Outline *outline, const char *name)
{
    const char *known = g_hash_table_lookup(outline->vocabulary->names, name);
    if (known || !outline->vocabulary->everything)
        return known;
    if (!outline->other_names)
        outline->other_names = g_hash_table_new(g_str_hash, g_str_equal);
    known = g_hash_table_lookup(outline->other_names, name);
    if (!known) {
        known = outline_copy(outline, name, strlen(name));
        g_hash_table_add(outline->other_names, (gpointer)known);
    }
    return known;
}

void *outline_new_block(Outline *outline, gsize size)
{
    char *block = g_malloc(MAX(size, BLOCK_BYTES));
    g_ptr_array_add(outline->blocks, block);
    outline->room = block + size;
    outline->room_end = block + MAX(size, BLOCK_BYTES);
    return block;
}

void outline_forget_nodes(Outline *outline)
{
    g_ptr_array_set_size(outline->blocks, 1);
    outline->room = outline->blocks->pdata[0];
    outline->room_end = outline->room + BLOCK_BYTES;
    outline->count = outline->effort = 0;
    g_clear_pointer(&outline->other_names, g_hash_table_unref);
}

Node *outline_add(Outline *outline, Node *parent, const char *name, Node **from)
{
    Node *node = outline_allocate(outline, sizeof(Node));
    outline->count++;
    *node = (Node){.name = name, .parent = parent, .previous = node};
    if (!parent)
        return node;

    Node **link = *from ? from : &parent->members;
    while (*link && (*link)->name != name)
        link = &(*link)->next_member;
    Node *first = *link;
    if (first) {
        node->previous = first->previous;
        first->previous = node->previous->next = node;
    } else {
        first = *link = node;
    }
    *from = first;
    return node;
}

gboolean outline_end_root(Outline *outline, const Node *root)
{
    gboolean goes_on = outline->visit(outline, root, outline->data);
    outline_forget_nodes(outline);
    return goes_on;
}
