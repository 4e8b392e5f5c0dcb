#include "site/lookup/packing.h"

#include "base/hash.h"

typedef guint32 Reference;

enum { TO_SCALAR, TO_NODE, TO_NUMBER, REFERENCE_KINDS };
enum { NULL_REFERENCE = 0, LARGEST_NUMBER = 1000 * 1000 * 1000, LONGEST_REFERENCE = 11 };

enum { RECENT_BITS = 13 };

typedef struct {
    gconstpointer address;
    Reference reference;
} Recent;

typedef struct {
    Data *scalars;
    GString *nodes;
    guint node_count;
    GArray *stack;     /* the references of the nodes that are being packed */
    GHashTable *known; /* the hash of a value, to its reference */
    /* Shared texts and nodes by address. One that is forgotten only has to be hashed again. */
    Recent *recent;
} DataPacker;

static guint64 scramble(guint64 number)
{
    return (number ^ number >> 32) * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15);
}

static gboolean recall(const DataPacker *packer, gsize key, Reference *reference)
{
    *reference = GPOINTER_TO_UINT(g_hash_table_lookup(packer->known, GSIZE_TO_POINTER(key)));
    return *reference != NULL_REFERENCE;
}

static Reference remember(const DataPacker *packer, gsize key, Reference reference)
{
    g_hash_table_insert(packer->known, GSIZE_TO_POINTER(key), GUINT_TO_POINTER(reference));
    return reference;
}

static Reference pack_scalar(DataPacker *packer, const Value *value)
{
    guint64 hash = value->kind == VALUE_TEXT ? hash_text(value->kind, value->text)
                                             : scramble(scramble(value->kind) + value->number);
    Reference reference;
    if (recall(packer, hash, &reference))
        return reference;
    Value copy = *value;
    data_extend(packer->scalars, &(Data){.values = &copy, .count = 1});
    return remember(packer, hash, (packer->scalars->count - 1) * REFERENCE_KINDS + TO_SCALAR);
}

/* There are millions of these, and printf would take most of the time. */
static char *write_reference(char *end, Reference reference)
{
    if (reference >= 10)
        end = write_reference(end, reference / 10);
    *end = (char)('0' + reference % 10);
    return end + 1;
}

static void write_node(GString *out, const Reference *references, guint count)
{
    gsize start = out->len;
    g_string_set_size(out, start + (gsize)count * LONGEST_REFERENCE + strlen(",[]"));
    char *end = out->str + start;
    if (start)
        *end++ = ',';
    for (guint i = 0; i < count; i++) {
        *end++ = i ? ',' : '[';
        end = write_reference(end, references[i]);
    }
    *end++ = ']';
    g_string_truncate(out, (gsize)(end - out->str));
}

/* Makes room for a node of `count` values, and returns where it starts on the stack. */
static guint open_node(DataPacker *packer, Reference keys, guint count)
{
    guint start = packer->stack->len;
    g_array_set_size(packer->stack, start + 1 + count);
    g_array_index(packer->stack, Reference, start) = keys;
    return start;
}

static Reference close_node(DataPacker *packer, guint start)
{
    const Reference *references = &g_array_index(packer->stack, Reference, start);
    guint count = packer->stack->len - start;
    guint64 hash = XXH3_64bits_withSeed(references, count * sizeof *references, VALUE_LIST);
    Reference reference;
    if (!recall(packer, hash, &reference)) {
        write_node(packer->nodes, references, count);
        reference = remember(packer, hash, packer->node_count++ * REFERENCE_KINDS + TO_NODE);
    }
    g_array_set_size(packer->stack, start);
    return reference;
}

/* Keys are nearly always literals, so their addresses tell whether they have been seen. */
static Reference pack_keys(DataPacker *packer, const Data *map)
{
    guint64 hash = VALUE_MAP;
    for (guint i = 0; i < map->count; i++)
        hash = scramble(hash + GPOINTER_TO_SIZE(map->values[i].key));
    Reference reference;
    if (recall(packer, hash, &reference))
        return reference;
    guint start = open_node(packer, NULL_REFERENCE, map->count);
    for (guint i = 0; i < map->count; i++)
        g_array_index(packer->stack, Reference, start + 1 + i) =
            pack_scalar(packer, &(Value){.kind = VALUE_TEXT, .text = map->values[i].key});
    return remember(packer, hash, close_node(packer, start));
}

static Reference pack_node(DataPacker *packer, const Data *data);

static Reference pack_value(DataPacker *packer, const Value *value)
{
    if (value->kind == VALUE_NULL)
        return NULL_REFERENCE;
    if (value->kind == VALUE_INTEGER && value->number >= 0 && value->number <= LARGEST_NUMBER)
        return (Reference)value->number * REFERENCE_KINDS + TO_NUMBER;
    gboolean is_node = value->kind == VALUE_LIST || value->kind == VALUE_MAP;
    if (!is_node && value->kind != VALUE_TEXT)
        return pack_scalar(packer, value);
    gconstpointer address = is_node ? (gconstpointer)value->data : value->text;
    Recent *recent = &packer->recent[scramble(GPOINTER_TO_SIZE(address)) >> (64 - RECENT_BITS)];
    if (recent->address != address)
        *recent = (Recent){address,
                           is_node ? pack_node(packer, value->data) : pack_scalar(packer, value)};
    return recent->reference;
}

static Reference pack_node(DataPacker *packer, const Data *data)
{
    guint start =
        open_node(packer, data->is_list ? NULL_REFERENCE : pack_keys(packer, data), data->count);
    for (guint i = 0; i < data->count; i++) {
        Reference reference = pack_value(packer, &data->values[i]);
        g_array_index(packer->stack, Reference, start + 1 + i) = reference;
    }
    return close_node(packer, start);
}

void pack_data(const Data *data, GString *out)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) nodes = g_string_new(NULL);
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Reference));
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    g_autofree Recent *recent = g_new0(Recent, 1 << RECENT_BITS);
    DataPacker packer = {data_new_list(arena), nodes, 0, stack, known, recent};
    data_text(packer.scalars, NULL, NULL);
    pack_node(&packer, data);

    g_string_append_c(out, '[');
    data_write_json(packer.scalars, FALSE, out);
    g_string_append(g_string_append(g_string_append(out, ",["), nodes->str), "]]");
}
