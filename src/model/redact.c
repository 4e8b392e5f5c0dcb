#include "model/redact.h"

#include "base/hash.h"
#include "base/keywords.h"
#include "base/order.h"
#include "base/pattern.h"
#include "model/secrets/commands.h"
#include "model/secrets/looks.h"
#include "model/secrets/shapes.h"
#include "model/secrets/values.h"

#define HIDDEN "***"

/* Raise this when the C code learns to find something, so that histories are searched again. The
 * shapes are hashed as they stand. */
enum { RULES_VERSION = 5 };

/* Hiding one secret can bring the parts of another together. */
enum { ROUND_LIMIT = 6 };

enum { TAG_LENGTH = 6 };

#define FLAG(index) (G_GUINT64_CONSTANT(1) << (index))
#define NAME_FLAG FLAG(SECRET_SHAPE_COUNT)
#define PASSWORD_FLAG FLAG(SECRET_SHAPE_COUNT + 1)
enum { FIRST_COMMAND_BIT = SECRET_SHAPE_COUNT + 2 };

struct Redactor {
    Keywords *clues;     /* flags by index into secret_shapes, and those above */
    GPtrArray *patterns; /* Pattern: the user's */
    guint64 fingerprint;
};

/* A text and the stretches of it that are secret. */
typedef struct {
    Span text;
    gboolean is_name;
    GArray *secrets; /* Span; NULL while there is none */
} Marks;

Redactor *redactor_new(const Settings *settings, GError **error)
{
    g_autoptr(Redactor) redactor = g_new(Redactor, 1);
    redactor->clues = keywords_new();
    redactor->patterns = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free);
    redactor->fingerprint = hash_text(RULES_VERSION, secret_key_lines);
    keywords_add(redactor->clues, secret_name_clues, NAME_FLAG);
    keywords_add(redactor->clues, secret_password_words, PASSWORD_FLAG);
    secret_commands_add_clues(redactor->clues, FIRST_COMMAND_BIT);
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

static void mark(Marks *marks, Span span)
{
    /* Nothing, or hidden already. */
    gsize stars = span.length ? strspn(span.text, "*") : 0;
    if (stars >= span.length ||
        (span.length == strlen(HIDDEN "~") + TAG_LENGTH && g_str_has_prefix(span.text, HIDDEN "~")))
        return;
    const char *start = span.text, *end = span_end(span);
    for (int i = 0; i < 3; i++) {
        start -= start > marks->text.text && continues_character(*start);
        end += continues_character(*end);
    }
    if (!marks->secrets)
        marks->secrets = g_array_new(FALSE, FALSE, sizeof(Span));
    Span whole = {start, (gsize)(end - start)};
    g_array_append_val(marks->secrets, whole);
}

/* FALSE if the pattern gave up. */
static gboolean mark_matches(Marks *marks, const Pattern *pattern, Span within)
{
    Match match;
    gsize from = 0;
    while (pattern_find(pattern, within.text, within.length, from, &match)) {
        mark(marks, match.groups[0]);
        from = MAX(from + 1, (gsize)(span_end(match.groups[0]) - within.text));
    }
    return !match.gave_up;
}

/* What a pattern could not search may hold a secret: the lines at fault, or else everything. */
static void search(Marks *marks, const Pattern *pattern, Span all)
{
    if (mark_matches(marks, pattern, all))
        return;
    gboolean found_fault = FALSE;
    for (const char *at = all.text; at < span_end(all);) {
        Span line = {at, strcspn(at, "\n")};
        if (!mark_matches(marks, pattern, line)) {
            mark(marks, line);
            found_fault = TRUE;
        }
        at += line.length + 1;
    }
    if (!found_fault)
        mark(marks, all);
}

/* `text` is where the first line starts. */
static Span line_around(const char *at, const char *text)
{
    const char *start = at;
    while (start > text && start[-1] != '\n')
        start--;
    return (Span){start, (gsize)(at - start) + strcspn(at, "\n")};
}

/* Looks for a shape around its clue at `at`, unless `*searched` is already beyond that. */
static void search_shape(Marks *marks, guint index, const char *at, const char **searched)
{
    /* Compiled when first needed, which for most is never. */
    static Pattern *patterns[SECRET_SHAPE_COUNT];
    if (*searched && at < *searched)
        return;
    const SecretShape *shape = &secret_shapes[index];
    Span within = shape->spans_lines ? marks->text : line_around(at, marks->text.text);
    search(marks, pattern_once(&patterns[index], shape->pattern), within);
    *searched = span_end(within);
}

/* In the path "token=X/unit/junit.xml", the value is X. Base64 has slashes too, but no dots. */
static Span without_rest_of_path(Span value)
{
    const char *slash = value.length ? memchr(value.text, '/', value.length) : NULL;
    gboolean is_path = slash && memchr(slash, '.', (gsize)(span_end(value) - slash));
    return is_path ? (Span){value.text, (gsize)(slash - value.text)} : value;
}

/* Marks the likely passwords on the line of `at`, unless `*searched` is already beyond that. */
static void search_password_line(Marks *marks, const char *at, const char **searched)
{
    if (at < *searched)
        return;
    Span line = line_around(at, marks->text.text);
    for (Span found = {line.text, 0}; secret_next_on_password_line(line, &found);)
        mark(marks, found);
    *searched = span_end(line);
}

static void follow_clues(Marks *marks, const Keywords *clues)
{
    const Span text = marks->text;
    const char *searched[SECRET_SHAPE_COUNT] = {0};
    const char *hidden_until = text.text, *password_lines_until = text.text;
    gsize end = 0;
    for (guint64 flags; (flags = keywords_next(clues, text.text, text.length, &end));) {
        const char *at = text.text + end;
        for (guint i = 0; i < SECRET_SHAPE_COUNT; i++)
            if (flags & FLAG(i))
                search_shape(marks, i, at - 1, &searched[i]);
        if ((flags & PASSWORD_FLAG) && !marks->is_name)
            search_password_line(marks, at - 1, &password_lines_until);
        if (at <= hidden_until)
            continue;
        if (flags >> FIRST_COMMAND_BIT)
            mark(marks, secret_of_command(text, at, flags >> FIRST_COMMAND_BIT));
        Span value = flags & NAME_FLAG ? secret_of_name(text, at) : (Span){0};
        value = marks->is_name ? without_rest_of_path(value) : value;
        /* A test that is named "password: short" holds no password. */
        if (!value.length || (marks->is_name && !looks_like_password(value)))
            continue;
        mark(marks, value);
        hidden_until = span_end(value);
    }
    for (const char *at = text.text; (at = strchr(at, '@')); at = searched[SECRET_SHAPE_AT_SIGN])
        search_shape(marks, SECRET_SHAPE_AT_SIGN, at, &searched[SECRET_SHAPE_AT_SIGN]);
}

static int compare_starts(gconstpointer a, gconstpointer b)
{
    return ORDER(((const Span *)a)->text, ((const Span *)b)->text);
}

/* The letters are too few to tell the secret by, and enough to tell two of them apart. */
static void append_tag(GString *out, Span secret)
{
    static const char letters[] = "bcdfghjkmnpqrstvwxz";
    guint64 digest = (guint64)secret_digest(secret);
    g_string_append_c(out, '~');
    for (int i = 0; i < TAG_LENGTH; i++, digest /= sizeof letters - 1)
        g_string_append_c(out, letters[digest % (sizeof letters - 1)]);
}

/* NULL if nothing is marked. */
static char *hide_marked(Marks *marks)
{
    g_autoptr(GArray) secrets = g_steal_pointer(&marks->secrets);
    if (!secrets)
        return NULL;
    g_array_sort(secrets, compare_starts);
    GString *result = g_string_sized_new(marks->text.length);
    const char *done = marks->text.text;
    for (guint i = 0; i < secrets->len;) {
        const char *start = g_array_index(secrets, Span, i).text;
        g_string_append_len(result, done, start - done);
        for (done = start; i < secrets->len && g_array_index(secrets, Span, i).text <= done; i++)
            done = MAX(done, span_end(g_array_index(secrets, Span, i)));
        g_string_append(result, HIDDEN);
        if (marks->is_name)
            append_tag(result, (Span){start, (gsize)(done - start)});
    }
    return g_string_free(g_string_append(result, done), FALSE);
}

static char *hide_once(const Redactor *redactor, const char *text, gboolean is_name)
{
    static Pattern *key_lines;
    Marks marks = {{text, strlen(text)}, is_name};
    follow_clues(&marks, redactor->clues);
    for (Span found = {text, 0}; !is_name && secret_next_random_value(marks.text, &found);)
        mark(&marks, found);
    if (secret_may_hold_key_lines(text, marks.text.length))
        search(&marks, pattern_once(&key_lines, secret_key_lines), marks.text);
    for (guint i = 0; i < redactor->patterns->len; i++)
        search(&marks, redactor->patterns->pdata[i], marks.text);
    return hide_marked(&marks);
}

static char *hide_all(const Redactor *redactor, const char *text, gboolean is_name)
{
    char *result = NULL;
    for (int round = 0; round < ROUND_LIMIT; round++) {
        char *next = hide_once(redactor, result ? result : text, is_name);
        if (!next)
            return result;
        g_free(result);
        result = next;
    }
    g_free(result);
    Marks all = {{text, strlen(text)}, is_name};
    mark(&all, all.text);
    return hide_marked(&all);
}

char *redactor_apply(const Redactor *redactor, const char *text)
{
    return hide_all(redactor, text, FALSE);
}

char *redactor_apply_to_name(const Redactor *redactor, const char *name)
{
    return hide_all(redactor, name, TRUE);
}

char *redact_known(const KnownSecrets *known, const char *text, gboolean is_name)
{
    Marks marks = {{text, strlen(text)}, is_name};
    for (Span found = {text, 0}; known_secrets_next(known, marks.text, &found);)
        mark(&marks, found);
    return hide_marked(&marks);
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
