#include "model/secrets/known.h"

#include <string.h>

#include "model/secrets/commands.h"
#include "model/secrets/looks.h"
#include "model/secrets/shapes.h"
#include "model/secrets/values.h"

enum { SHORTEST = 6, LONGEST = 500, REACH = 2 * LONGEST, MOST_IN_A_FILE = 1000, SIEVE_BITS = 20 };

/* A shorter value counts only as a whole word, and a word as long as this is nobody's prose. */
enum { UNMISTAKABLE = 12 };

enum { CLUE_NAME = 1, CLUE_MASK = 2, CLUE_URL = 4, FIRST_COMMAND_BIT = 3 };

gint64 secret_digest(Span value)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 bytes[32];
    gsize size = sizeof bytes;
    g_checksum_update(checksum, (const guchar *)value.text, (gssize)value.length);
    g_checksum_get_digest(checksum, bytes, &size);
    guint64 digest = 0;
    memcpy(&digest, bytes, sizeof digest);
    return (gint64)(GUINT64_FROM_LE(digest) >> 1);
}

static guint sieve_at(const char *text)
{
    guint32 first = 0;
    guint16 second = 0;
    G_STATIC_ASSERT(sizeof first + sizeof second == SHORTEST);
    memcpy(&first, text, sizeof first);
    memcpy(&second, text + sizeof first, sizeof second);
    guint64 start = GUINT32_FROM_LE(first) | (guint64)GUINT16_FROM_LE(second) << 32;
    return (guint)((start * 0x9e3779b97f4a7c15U) >> (64 - SIEVE_BITS));
}

static const Keywords *spotting_clues(void)
{
    static Keywords *clues;
    if (g_once_init_enter(&clues)) {
        Keywords *made = keywords_new();
        keywords_add(made, secret_name_clues, CLUE_NAME);
        secret_commands_add_clues(made, FIRST_COMMAND_BIT);
        keywords_add(made, secret_masked_value.clues, CLUE_MASK);
        keywords_add(made, secret_url_password.clues, CLUE_URL);
        g_once_init_leave(&clues, made);
    }
    return clues;
}

/* Raw text may be XML or JSON, where a value runs on into the markup or an escaped line end. */
static Span without_markup(Span value)
{
    static Pattern *markup;
    Match match;
    if (value.length &&
        pattern_find(
            pattern_once(&markup, "</|\\]\\]>|&(?:#\\w+|quot|apos|lt);|\\\\[nru\"]|\"[,}/>]"),
            value.text, value.length, 0, &match))
        value.length = (gsize)(match.groups[0].text - value.text);
    return value;
}

static void add_value(GHashTable *spotted, Span value)
{
    if (value.length < SHORTEST || value.length > LONGEST || looks_harmless(value) ||
        memchr(value.text, '\0', value.length) ||
        g_strstr_len(value.text, (gssize)value.length, "***"))
        return;
    g_hash_table_add(spotted, span_dup(value));
}

static void add_traces(gpointer value, G_GNUC_UNUSED gpointer unused, gpointer traces)
{
    const Span plain = {value, strlen(value)};
    g_autofree char *escaped = g_uri_escape_string(value, NULL, FALSE);
    g_autofree char *base64 = g_base64_encode(value, plain.length);
    const Span spellings[] = {plain, {escaped, strlen(escaped)}, {base64, strcspn(base64, "=")}};
    for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++) {
        SecretTrace trace = {secret_digest(spellings[i]), sieve_at(spellings[i].text),
                             (gint64)spellings[i].length, !looks_generated(plain)};
        g_array_append_val((GArray *)traces, trace);
    }
}

/* Every "postgres" would go if POSTGRES_PASSWORD=postgres were enough. */
static void add_if_unusual(GHashTable *spotted, Span value)
{
    value = without_markup(value);
    gsize letters = 0;
    while (letters < value.length && g_ascii_islower(value.text[letters]))
        letters++;
    if (value.length >= SHORTEST && value.length <= LONGEST &&
        (looks_like_password(value) || (letters == value.length && letters >= UNMISTAKABLE)))
        add_value(spotted, value);
}

/* The match of a shape whose clue ends at `at`, within `reach` bytes before it on its line. */
static Span match_near(const Pattern *pattern, Span text, const char *at, gsize reach)
{
    const char *start = at, *end = span_end(text);
    while (start > text.text && (gsize)(at - start) < reach && start[-1] != '\n')
        start--;
    const char *line_end = memchr(at, '\n', (gsize)(end - at));
    Match match;
    return pattern_find(pattern, start, (gsize)((line_end ? line_end : end) - start), 0, &match)
               ? match.groups[0]
               : (Span){0};
}

void secrets_spot(SpottedSecrets *all, Span part)
{
    const char *raw = part.text;
    const gsize length = part.length;
    static Pattern *mask, *url;
    const Keywords *clues = spotting_clues();
    if (!all->values)
        all->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTable *spotted = all->values;
    const char *seen_until = raw;
    gsize end = 0;
    for (guint64 flags; g_hash_table_size(spotted) < MOST_IN_A_FILE &&
                        (flags = keywords_next(clues, raw, length, &end));) {
        const char *at = raw + end;
        /* A file may be one long line, which is not to be read again at each clue. */
        const Span text = {raw, MIN(length, end + REACH)};
        if (flags & CLUE_MASK)
            add_value(spotted,
                      without_markup(match_near(pattern_once(&mask, secret_masked_value.pattern),
                                                text, at, 100)));
        if ((flags & CLUE_URL) && memchr(at, '@', MIN(length - end, 100)))
            add_if_unusual(spotted, match_near(pattern_once(&url, secret_url_password.pattern),
                                               text, at, strlen(secret_url_password.clues)));
        if (flags >> FIRST_COMMAND_BIT)
            add_if_unusual(spotted, secret_of_command(text, at, flags >> FIRST_COMMAND_BIT));
        if ((flags & CLUE_NAME) && at > seen_until) {
            Span value = secret_of_name(text, at);
            add_if_unusual(spotted, value);
            seen_until = value.length ? span_end(without_markup(value)) : at;
        }
    }
}

GArray *secrets_trace(SpottedSecrets *all)
{
    g_autoptr(GHashTable) spotted = g_steal_pointer(&all->values);
    if (!spotted || !g_hash_table_size(spotted))
        return NULL;
    GArray *traces = g_array_new(FALSE, FALSE, sizeof(SecretTrace));
    g_hash_table_foreach(spotted, add_traces, traces);
    return traces;
}

struct KnownSecrets {
    guint8 sieve[(1 << SIEVE_BITS) / 8]; /* a bit for each key of `lengths` */
    GHashTable *lengths;                 /* a GSList of them for each sieve, the longest first */
    GHashTable *digests;
};

void known_secrets_free(KnownSecrets *known)
{
    g_hash_table_unref(known->lengths);
    g_hash_table_unref(known->digests);
    g_free(known);
}

static int compare_longest_first(gconstpointer a, gconstpointer b)
{
    return GPOINTER_TO_INT(b) - GPOINTER_TO_INT(a);
}

static void add_trace(KnownSecrets *known, SecretTrace trace)
{
    guint sieve = (guint)trace.sieve % (1 << SIEVE_BITS);
    gpointer key = GUINT_TO_POINTER(sieve), lengths = NULL;
    gpointer length = GINT_TO_POINTER((int)CLAMP(trace.length, SHORTEST, 3 * LONGEST));
    known->sieve[sieve / 8] |= 1U << sieve % 8;
    g_hash_table_add(known->digests, GSIZE_TO_POINTER(trace.digest));
    g_hash_table_steal_extended(known->lengths, key, NULL, &lengths);
    if (!g_slist_find(lengths, length))
        lengths = g_slist_insert_sorted(lengths, length, compare_longest_first);
    g_hash_table_insert(known->lengths, key, lengths);
}

KnownSecrets *known_secrets_new(const GArray *traces)
{
    KnownSecrets *known = g_new0(KnownSecrets, 1);
    known->lengths = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);
    known->digests = g_hash_table_new(NULL, NULL);
    for (guint i = 0; traces && i < traces->len; i++)
        add_trace(known, g_array_index(traces, SecretTrace, i));
    return known;
}

static gboolean is_known(const KnownSecrets *known, Span text, Span span)
{
    gboolean is_in_word = (span.text > text.text && g_ascii_isalnum(span.text[-1])) ||
                          (span_end(span) < span_end(text) && g_ascii_isalnum(*span_end(span)));
    return (!is_in_word || span.length >= UNMISTAKABLE) &&
           g_hash_table_contains(known->digests, GSIZE_TO_POINTER(secret_digest(span)));
}

gboolean known_secrets_next(const KnownSecrets *known, Span text, Span *found)
{
    const char *end = span_end(text);
    for (const char *at = span_end(*found); end - at >= SHORTEST; at++) {
        guint sieve = sieve_at(at);
        if (!(known->sieve[sieve / 8] >> sieve % 8 & 1))
            continue;
        for (const GSList *length = g_hash_table_lookup(known->lengths, GUINT_TO_POINTER(sieve));
             length; length = length->next) {
            *found = (Span){at, GPOINTER_TO_UINT(length->data)};
            if (found->length <= (gsize)(end - at) && is_known(known, text, *found))
                return TRUE;
        }
    }
    return FALSE;
}
