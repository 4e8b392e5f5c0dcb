#include "readers/formats/formats.h"

#include "base/hash.h"
#include "readers/consoles/engine.h"
#include "readers/reports/described.h"

struct Formats {
    GPtrArray *descriptions;
    GPtrArray *consoles, *reports;
    guint64 fingerprint;
};

static gboolean add_format(Formats *formats, const Description *description, GError **error)
{
    formats->fingerprint = hash_text(formats->fingerprint, description->name);
    for (guint i = 0; i < description->entries->len; i++) {
        const DescriptionEntry *entry = description_entry(description, i);
        formats->fingerprint = hash_text(hash_text(formats->fingerprint, entry->key), entry->value);
    }
    gboolean is_report =
        description_find(description, "tests") || description_find(description, "figures");
    if (!is_report && formats->consoles->len == MOST_OWN_CONSOLES)
        return description_fail(description, NULL, error,
                                "a project can describe %d consoles at most.", MOST_OWN_CONSOLES);
    gpointer format = is_report ? (gpointer)described_compile(description, error)
                                : (gpointer)engine_compile(description, TRUE, error);
    if (format)
        g_ptr_array_add(is_report ? formats->reports : formats->consoles, format);
    return format != NULL;
}

Formats *formats_new(GPtrArray *descriptions, GError **error)
{
    g_autoptr(Formats) formats = g_new0(Formats, 1);
    formats->descriptions = g_ptr_array_ref(descriptions);
    formats->consoles = g_ptr_array_new_with_free_func((GDestroyNotify)grammar_free);
    formats->reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_format_free);
    for (guint i = 0; i < descriptions->len; i++)
        if (!add_format(formats, descriptions->pdata[i], error))
            return NULL;
    return g_steal_pointer(&formats);
}

void formats_free(Formats *formats)
{
    g_ptr_array_unref(formats->consoles);
    g_ptr_array_unref(formats->reports);
    g_ptr_array_unref(formats->descriptions);
    g_free(formats);
}

const GPtrArray *formats_consoles(const Formats *formats)
{
    return formats->consoles;
}

const GPtrArray *formats_reports(const Formats *formats)
{
    return formats ? formats->reports : NULL;
}

gint64 formats_fingerprint(const Formats *formats)
{
    return formats ? (gint64)(formats->fingerprint | 1) : 0;
}
