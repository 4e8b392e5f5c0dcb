#include "placing/precedents.h"

guint64 precedents_get(Precedents *precedents, guint64 key)
{
    guint64 value =
        GPOINTER_TO_SIZE(g_hash_table_lookup(precedents->values, GSIZE_TO_POINTER(key)));
    return value || !precedents->recall ? value : precedents->recall(key, precedents->data);
}

gboolean precedents_set(Precedents *precedents, guint64 key, guint64 value)
{
    guint64 before = precedents_get(precedents, key);
    g_hash_table_insert(precedents->values, GSIZE_TO_POINTER(key), GSIZE_TO_POINTER(value));
    precedents->has_changed |= before && before != value;
    return !before || before == value;
}
