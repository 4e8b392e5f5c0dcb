#include "model/redact.h"

#include "base/hash.h"
#include "base/keywords.h"
#include "base/pattern.h"
#include "model/secret_shapes.h"
#include "model/secret_values.h"

#define HIDDEN "***"

/* Raise this when secret_values.c learns something; the shapes are hashed as they stand. */
enum { SECRET_VALUES_VERSION = 1 };

/* Hiding one secret can bring the parts of another together. */
enum { ROUND_LIMIT = 6 };

#define FLAG(index) (G_GUINT64_CONSTANT(1) << (index))
#define NAME_FLAG FLAG(SECRET_SHAPE_COUNT)

struct Redactor {
    Keywords *clues;     /* flags by index into secret_shapes, and NAME_FLAG */
    GPtrArray *patterns; /* Pattern: the user's */
    guint64 fingerprint;
};

/* A text and which of its bytes are secret. */
typedef struct {
    const char *text;
    gsize length;
    guint8 *secret; /* NULL while none is */
} Marks;

Redactor *redactor_new(const Settings *settings, GError **error)
{
    g_autoptr(Redactor) redactor = g_new(Redactor, 1);
    redactor->clues = keywords_new();
    redactor->patterns = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free);
    redactor->fingerprint = hash_text(SECRET_VALUES_VERSION, secret_key_lines);
    keywords_add(redactor->clues, secret_name_clues, NAME_FLAG);
    for (guint i = 0; i < SECRET_SHAPE_COUNT; i++) {
        keywords_add(redactor->clues, secret_shapes[i].clues, FLAG(i));
        redactor->fingerprint = hash_text(redactor->fingerprint, secret_shapes[i].pattern);
    }
    for (GStrv entry = settings->redact; entry && *entry; entry += 2) {
        Pattern *pattern = pattern_new(entry[1], error);
        if (!pattern) {
            g_prefix_error(error, "[redact] %s: ", entry[0]);
            return NULL;
        }
        g_ptr_array_add(redactor->patterns, pattern);
        redactor->fingerprint = hash_text(redactor->fingerprint, entry[1]);
    }
    return g_steal_pointer(&redactor);
}

void redactor_free(Redactor *redactor)
{
    if (!redactor)
        return;
    keywords_free(redactor->clues);
    g_ptr_array_unref(redactor->patterns);
    g_free(redactor);
}

static gboolean continues_character(char byte)
{
    return ((guchar)byte & 0xc0) == 0x80;
}

static void mark(Marks *marks, Capture span)
{
    /* Nothing, or hidden already. */
    if (strspn(span.text, "*") >= span.length)
        return;
    gsize start = (gsize)(span.text - marks->text);
    gsize end = start + span.length;
    for (int i = 0; i < 3; i++) {
        start -= start > 0 && continues_character(marks->text[start]);
        end += continues_character(marks->text[end]);
    }
    if (!marks->secret)
        marks->secret = g_malloc0(marks->length);
    memset(marks->secret + start, 1, end - start);
}

/* Marks the matches of `pattern`, or for NULL the values of secret names. FALSE if it gave up. */
static gboolean mark_matches(Marks *marks, const Pattern *pattern, Capture within)
{
    Match match;
    gsize from = 0;
    while (pattern ? pattern_find(pattern, within.text, within.length, from, &match)
                   : secret_value_find(within.text, within.length, from, &match)) {
        mark(marks, match.groups[0]);
        from = MAX(from + 1, (gsize)(capture_end(match.groups[0]) - within.text));
    }
    return !match.gave_up;
}

/* What a pattern could not search may hold a secret: the lines at fault, or else everything. */
static void search(Marks *marks, const Pattern *pattern)
{
    Capture all = {marks->text, marks->length};
    if (mark_matches(marks, pattern, all))
        return;
    gboolean found_fault = FALSE;
    for (const char *at = all.text; at < capture_end(all);) {
        Capture line = {at, strcspn(at, "\n")};
        if (!mark_matches(marks, pattern, line)) {
            mark(marks, line);
            found_fault = TRUE;
        }
        at += line.length + 1;
    }
    if (!found_fault)
        mark(marks, all);
}

static char *hide_marked(const Marks *marks)
{
    GString *result = g_string_sized_new(marks->length);
    for (gsize i = 0; i < marks->length; i++) {
        if (!marks->secret[i])
            g_string_append_c(result, marks->text[i]);
        else if (i == 0 || !marks->secret[i - 1])
            g_string_append(result, HIDDEN);
    }
    return g_string_free(result, FALSE);
}

static char *hide_once(const Redactor *redactor, const char *text)
{
    /* Compiled when first needed, which for most is never. */
    static Pattern *shapes[SECRET_SHAPE_COUNT];
    static Pattern *key_lines;

    Marks marks = {text, strlen(text)};
    guint64 flags = keywords_find(redactor->clues, text, marks.length);
    for (guint i = 0; flags && i < SECRET_SHAPE_COUNT; i++)
        if (flags & FLAG(i))
            search(&marks, pattern_once(&shapes[i], secret_shapes[i].pattern));
    if (flags & NAME_FLAG)
        search(&marks, NULL);
    if (secret_may_hold_key_lines(text, marks.length))
        search(&marks, pattern_once(&key_lines, secret_key_lines));
    for (guint i = 0; i < redactor->patterns->len; i++)
        search(&marks, redactor->patterns->pdata[i]);

    char *result = marks.secret ? hide_marked(&marks) : NULL;
    g_free(marks.secret);
    return result;
}

char *redactor_apply(const Redactor *redactor, const char *text)
{
    char *result = NULL;
    for (int round = 0; round < ROUND_LIMIT; round++) {
        char *next = hide_once(redactor, result ? result : text);
        if (!next)
            return result;
        g_free(result);
        result = next;
    }
    g_free(result);
    return g_strdup(HIDDEN);
}

gboolean redactor_is_secret_name(const Redactor *redactor, const char *name)
{
    if (secret_name(name, strlen(name)))
        return TRUE;
    if (!redactor->patterns->len)
        return FALSE;
    /* A user's pattern such as "PIN=\K.+" means the variable too, which is stored in two parts. */
    g_autofree char *binding = g_strconcat(name, "=0", NULL);
    g_autofree char *hidden = redactor_apply(redactor, binding);
    return hidden && g_str_has_suffix(hidden, HIDDEN);
}

guint64 redactor_fingerprint(const Redactor *redactor)
{
    return redactor->fingerprint;
}
