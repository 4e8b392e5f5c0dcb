#include "site/parts/names.h"

#include "base/text.h"
#include "findings/sentences.h"

#define SEPARATORS "./:\\#> "
#define HEX_DIGITS "0123456789abcdef"

/* In bytes. A shorter prefix costs less room than it costs to wonder what is missing. */
enum { SHORTEST_PREFIX = 12, LONGEST_LABEL = 24, LABEL_START = 8, SHORT_HASH = 7 };

/* One test in this many may lie outside the suites' prefix, at each end of their order. */
enum { STRAY_SHARE = 20 };

static gboolean is_separator(char c)
{
    return c && strchr(SEPARATORS, c);
}

gsize names_common_prefix(const char *const *names, guint count)
{
    if (count < 2 || !names[0])
        return 0;
    gsize length = strlen(names[0]);
    for (guint i = 0; i < count; i++) {
        gsize same = 0;
        while (names[i] && same < length && names[i][same] == names[0][same] && names[i][same + 1])
            same++;
        length = same;
    }
    /* Not within "::" or " > ". */
    while (length && (!is_separator(names[0][length - 1]) || is_separator(names[0][length])))
        length--;
    return length;
}

const char *find_suite_prefix(Arena *arena, const History *history)
{
    const GArray *tests = history->tests;
    if (!tests->len)
        return NULL;
    guint strays = tests->len / STRAY_SHARE;
    const char *ends[] = {g_array_index(tests, Test, strays).suite,
                          g_array_index(tests, Test, tests->len - 1 - strays).suite};
    gsize length = names_common_prefix(ends, G_N_ELEMENTS(ends));
    return length >= SHORTEST_PREFIX ? arena_copy(arena, ends[0], (gssize)length) : NULL;
}

Test test_shortened(const Site *site, guint32 test)
{
    Test own = *site_test(site, test);
    if (!own.suite || !*own.suite)
        return own;
    const char *rest = text_after(own.name, own.suite);
    const char *suite = site->suite_prefix ? text_after(own.suite, site->suite_prefix) : NULL;
    own.suite = suite && *suite ? suite : own.suite;
    if (rest && !*rest)
        return (Test){NULL, own.suite, own.id};
    if (rest && is_separator(*rest) && rest[strspn(rest, SEPARATORS)])
        own.name = rest + strspn(rest, SEPARATORS);
    return own;
}

const char *job_short_name(Arena *arena, const char *name)
{
    const char *last = name ? g_strrstr(name, " / ") : NULL;
    if (!last)
        return name;
    const char *start = arena_copy(arena, name, last - name);
    return g_str_has_suffix(start, last) || g_str_equal(start, last + strlen(" / ")) ? start : name;
}

static gboolean is_hash(const char *text)
{
    return strlen(text) >= SHORT_HASH && !text[strspn(text, HEX_DIGITS)];
}

static const char *short_label(Arena *arena, const char *label)
{
    const char *described = g_strrstr(label, "-g");
    gsize length = strlen(label);
    if (described && described > label && is_hash(described + 2))
        return arena_copy(arena, label, described - label);
    if (g_pattern_match_simple("????"
                               "-??"
                               "-??T??????",
                               label) &&
        g_ascii_isdigit(*label) && g_str_is_ascii(label))
        return arena_printf(arena, "%.10s %.2s:%.2s", label, label + 11, label + 13);
    if (length <= LONGEST_LABEL)
        return label;
    if (is_hash(label))
        return arena_copy(arena, label, SHORT_HASH);
    /* Labels tend to start alike and end in what tells them apart. */
    const char *end = g_utf8_find_next_char(label + length - (LONGEST_LABEL - LABEL_START), NULL);
    return arena_printf(arena, "%.*s…%s", (int)text_fit(label, length, LABEL_START), label, end);
}

static gboolean has_namesake(const Site *site, Arena *arena, const Run *run, const char *name)
{
    const GPtrArray *runs = site->history->runs;
    for (guint i = MAX(run->index, 1) - 1; i < MIN(run->index + 2, runs->len); i++) {
        const Run *other = runs->pdata[i];
        if (other->label && !g_str_equal(other->label, run->label) &&
            g_str_equal(short_label(arena, other->label), name))
            return TRUE;
    }
    return FALSE;
}

const char *run_short_name(const Site *site, Arena *arena, const Run *run)
{
    g_autofree char *whole = sentence_run(run);
    const char *attempt = run->label && !run->facts.number ? text_after(whole, run->label) : NULL;
    const char *name = attempt ? short_label(arena, run->label) : NULL;
    return name && !has_namesake(site, arena, run, name) ? arena_join(arena, name, attempt, NULL)
                                                         : arena_copy(arena, whole, -1);
}
