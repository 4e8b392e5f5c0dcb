/* A format that is described as data: a section "[format NAME]" of "key = value" lines. The formats
 * that are built in and those of a project's cidash.ini are written alike, and both are parsed
 * here. What the keys mean is for the engine that compiles the description. */
#pragma once

#include "model/facts.h"

typedef struct {
    char *key;
    char *value; /* as written, so that a pattern's backslashes need no doubling */
    guint line;
} DescriptionEntry;

typedef struct {
    char *name;
    char *origin;    /* the file, for messages */
    guint line;      /* of the heading */
    GArray *entries; /* DescriptionEntry, in the order of the file; a key may repeat */
} Description;

/* All descriptions in `text`, in an array that owns them. Lines that start with '#' or ';' are
 * comments, and a value that ends in a backslash goes on after the next line's indentation.
 * Lines of other sections are appended to `rest`, or are an error if that is NULL. */
GPtrArray *descriptions_parse(const char *origin, const char *text, GString *rest, GError **error);

/* The descriptions in the embedded files whose names start with `folder`, such as
 * "src/readers/consoles/runners/". They must parse. */
GPtrArray *descriptions_embedded(const char *folder);

static inline const DescriptionEntry *description_entry(const Description *description, guint index)
{
    return &g_array_index(description->entries, DescriptionEntry, index);
}

/* The first entry with this key, or NULL. */
const DescriptionEntry *description_find(const Description *description, const char *key);

/* The value of that entry, or NULL. */
const char *description_value(const Description *description, const char *key);

/* Sets the error "ORIGIN:LINE: cause" and returns FALSE. Without an entry, the line is that of the
 * heading. */
gboolean description_fail(const Description *description, const DescriptionEntry *entry,
                          GError **error, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* The status that a key such as "passed" lists the words for. The keys are passed, failed, errored,
 * timed_out, skipped, expected_failure and unexpected_pass. */
gboolean description_status_key(const char *key, ResultStatus *status);

/* The words of a value such as "ok, not ok". Commas part them, and blanks around them are dropped.
 */
GStrv description_words(const char *value);

/* A copy of the value without the quotes around it, which keep blanks at its ends. What lies
 * between them stands as it is, quotes too, except that \t is a tab. */
char *description_unquote(const char *value);
