#include "remote/shelf.h"

#include "base/order.h"
#include "base/text.h"

#define COPY_PREFIX "cidash-"
#define COPY_SUFFIX ".db.gz"

char *copy_name(gint64 number)
{
    return g_strdup_printf(COPY_PREFIX "%06" G_GINT64_FORMAT COPY_SUFFIX, number);
}

gint64 copy_number(const char *name)
{
    const char *digits = name ? text_after(name, COPY_PREFIX) : NULL;
    gint64 number = digits ? g_ascii_strtoll(digits, NULL, 10) : 0;
    g_autofree char *expected = copy_name(number);
    return number > 0 && number < G_MAXINT && g_str_equal(name, expected) ? number : 0;
}

const Copy *shelf_newest(const Shelf *shelf)
{
    const Copy *newest = NULL;
    for (guint i = 0; i < shelf->copies->len; i++) {
        const Copy *copy = &g_array_index(shelf->copies, Copy, i);
        if (copy->whole && (!newest || copy->number > newest->number))
            newest = copy;
    }
    return newest;
}

static int compare_newest_first(gconstpointer a, gconstpointer b)
{
    return ORDER(((const Copy *)b)->number, ((const Copy *)a)->number);
}

gboolean shelf_trim(Shelf *shelf, guint keep, GError **error)
{
    g_array_sort(shelf->copies, compare_newest_first);
    guint whole = 0;
    for (guint i = 0; i < shelf->copies->len; i++) {
        const Copy *copy = &g_array_index(shelf->copies, Copy, i);
        if (copy->whole && ++whole > keep && !copy->sealed && !shelf->remove(shelf, copy, error))
            return FALSE;
    }
    return TRUE;
}

void shelf_free(Shelf *shelf)
{
    shelf->clear(shelf);
    g_array_unref(shelf->copies);
    g_free(shelf);
}
