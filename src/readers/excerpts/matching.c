#include "readers/excerpts/matching.h"

#include "readers/wrappers.h"

/* There are more rules than the 62 flags, so each has three. As the moduli share no factor, no two
 * rules share more than one, and it takes the clues of three others to have a rule tried in vain.
 */
static guint64 flags_of(guint rule)
{
    const guint64 one = 1;
    return one << (rule % 19) | one << (19 + rule % 21) | one << (40 + rule % 22);
}

typedef struct {
    ExcerptRule rule;
    guint64 flags;
    Pattern *pattern; /* compiled when first needed */
} CompiledRule;

/* All rules, in the order in which they are tried. */
typedef struct {
    CompiledRule *entries;
    guint count;
} Catalogue;

static Catalogue *catalogue_new(void)
{
    g_autoptr(GArray) rules = rules_load();
    Catalogue *all = g_new(Catalogue, 1);
    *all = (Catalogue){g_new(CompiledRule, rules->len), rules->len};
    for (guint i = 0; i < rules->len; i++)
        all->entries[i] = (CompiledRule){g_array_index(rules, ExcerptRule, i), flags_of(i)};
    return all;
}

static const Catalogue *catalogue(void)
{
    static Catalogue *all;
    if (g_once_init_enter(&all))
        g_once_init_leave(&all, catalogue_new());
    return all;
}

void excerpt_clues_add(Keywords *clues)
{
    const Catalogue *all = catalogue();
    for (guint i = 0; i < all->count; i++)
        if (all->entries[i].rule.clues)
            keywords_add(clues, all->entries[i].rule.clues, all->entries[i].flags);
    keywords_add(clues, "error:|error |error[|warning:|warning |warning[|--> ", CLUE_DIAGNOSTIC);
    keywords_add(clues, "VATE KEY", CLUE_PRIVATE_KEY);
}

Span line_body(Span line)
{
    static Pattern *prefix;
    static const char source[] =
        "\\A(?:\\d+ (?=\\[[A-Z]+\\] )"                        /* Maven with a clock */
        "|\\d+: "                                             /* ctest -V */
        "|\\[(?:info|INFO|xUnit\\.net [\\d:.]+)\\] "          /* sbt, Maven, xUnit.net */
        "|\\s*\\[(?:javac|java|junit|exec|groovyc|test)\\] "  /* Ant */
        "|\\d{4}/\\d\\d/\\d\\d [\\d:]{8} "                    /* Go's logger */
        "|\\[?\\d{4}-\\d\\d-\\d\\d[T ][\\d:.,]{8,}Z?\\]? "    /* a date and time */
        "|\\[?\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?\\]?:? (?:▸ )?" /* a time of day; fastlane */
        ")?\\s*";
    Match match;
    line = without_wrapper(line);
    gsize skipped = pattern_find(pattern_once(&prefix, source), line.text, line.length, 0, &match)
                        ? match.groups[0].length
                        : 0;
    return (Span){line.text + skipped, line.length - skipped};
}

static gboolean rule_matches(CompiledRule *entry, Span body)
{
    return pattern_matches(pattern_once(&entry->pattern, entry->rule.pattern), body.text,
                           body.length);
}

const ExcerptRule *rule_find(Span body, guint64 clues)
{
    const Catalogue *all = catalogue();
    if (!(clues & (CLUE_DIAGNOSTIC - 1)))
        return NULL;
    for (CompiledRule *entry = all->entries, *end = entry + all->count; entry < end; entry++)
        if (!(entry->flags & ~clues) && entry->rule.clues && rule_matches(entry, body))
            return &entry->rule;
    return NULL;
}

const ExcerptRule *rule_find_without_clues(Span body)
{
    const Catalogue *all = catalogue();
    for (CompiledRule *entry = all->entries; entry < all->entries + all->count; entry++)
        if (!entry->rule.clues && rule_matches(entry, body))
            return &entry->rule;
    return NULL;
}
