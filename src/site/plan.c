#include "site/plan.h"

enum { ID_DIGITS = 14 };

void site_add_file(Site *site, const PageKind *kind, const char *path, gconstpointer subject)
{
    PlannedFile file = {kind, subject};
    g_array_append_val(site->files, file);
    g_ptr_array_add(site->paths, (gpointer)path);
}

void site_add_page(Site *site, const PageKind *kind, const char *folder, gint64 id,
                   gconstpointer subject)
{
    if (site_page_of(site, subject))
        return;
    const char *path = arena_printf(site->arena, "%s/%s.html", folder, id_text(site->arena, id));
    site_add_file(site, kind, path, subject);
    g_hash_table_insert(site->pages, (gpointer)subject, (gpointer)path);
}

void site_add_slices(Site *site, const PageKind *kind, const char *stem, const char *ending,
                     gconstpointer list, guint count, guint size)
{
    guint total = MAX((count + size - 1) / size, 1);
    for (guint i = 0; i < total; i++) {
        Slice *slice = arena_take(site->arena, sizeof *slice);
        *slice = (Slice){list, i * size, MIN(size, count - i * size), i + 1, total};
        site_add_file(site, kind, slice_path(site->arena, stem, i + 1, ending), slice);
    }
}

const char *slice_path(Arena *arena, const char *stem, guint number, const char *ending)
{
    return number == 1 ? arena_printf(arena, "%s.%s", stem, ending)
                       : arena_printf(arena, "%s-%u.%s", stem, number, ending);
}

const char *id_text(Arena *arena, gint64 id)
{
    char digits[ID_DIGITS];
    for (int i = 0; i < ID_DIGITS; i++)
        digits[i] = "0123456789abcdef"[((guint64)id >> 4 * (ID_DIGITS - 1 - i)) & 0xF];
    return arena_copy(arena, digits, ID_DIGITS);
}
