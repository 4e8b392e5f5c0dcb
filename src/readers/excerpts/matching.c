#include "readers/excerpts/matching.h"

#include "base/keywords.h"

/* There are more rules than flags. A rule whose flag another's clue set is tried in vain. */
enum { RULE_FLAGS = 62 };

static guint64 flag_of(guint rule)
{
    return G_GUINT64_CONSTANT(1) << (rule % RULE_FLAGS);
}

static Keywords *gather_clues(void)
{
    Keywords *clues = keywords_new();
    for (guint i = 0; i < rule_count; i++)
        if (rule_table[i].clues)
            keywords_add(clues, rule_table[i].clues, flag_of(i));
    keywords_add(clues, "error:|error |error[|warning:|warning |warning[|--> ", CLUE_DIAGNOSTIC);
    keywords_add(clues, "VATE KEY", CLUE_PRIVATE_KEY);
    return clues;
}

guint64 clues_find(Span line)
{
    static Keywords *clues;
    if (g_once_init_enter(&clues))
        g_once_init_leave(&clues, gather_clues());
    return keywords_find(clues, line.text, line.length);
}

Span line_body(Span line)
{
    static Pattern *prefix;
    static const char source[] =
        "\\A(?:#\\d+ \\d+\\.\\d+ "                            /* docker build */
        "|[\\w.-]+[_-]\\d+ +\\| "                             /* docker compose */
        "|\\d+ (?=\\[[A-Z]+\\] )"                             /* Maven with a clock */
        "|\\d+: |\\s*\\d+>"                                   /* ctest -V, MSBuild */
        "|[\\w@/-]+:(?:build|test|lint|typecheck): "          /* Turborepo */
        "|\\[(?:info|INFO|xUnit\\.net [\\d:.]+)\\] "          /* sbt, Maven, xUnit.net */
        "|\\s*\\[(?:javac|java|junit|exec|groovyc|test)\\] "  /* Ant */
        "|\\d{4}/\\d\\d/\\d\\d [\\d:]{8} "                    /* Go's logger */
        "|\\[?\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?\\]?:? (?:▸ )?" /* a time of day; fastlane */
        ")?\\s*";
    Match match;
    gsize skipped = pattern_find(pattern_once(&prefix, source), line.text, line.length, 0, &match)
                        ? match.groups[0].length
                        : 0;
    return (Span){line.text + skipped, line.length - skipped};
}

static gboolean rule_matches(guint rule, Span body)
{
    static Pattern *patterns[MOST_RULES];
    return pattern_matches(pattern_once(&patterns[rule], rule_table[rule].pattern), body.text,
                           body.length);
}

const Rule *rule_find(Span body, guint64 clues)
{
    for (guint first = 0; first < rule_count; first += RULE_FLAGS) {
        for (guint64 flags = clues & (CLUE_DIAGNOSTIC - 1); flags; flags &= flags - 1) {
            guint i = first + (guint)__builtin_ctzll(flags);
            if (i < rule_count && rule_table[i].clues && rule_matches(i, body))
                return &rule_table[i];
        }
    }
    return NULL;
}

const Rule *rule_find_without_clues(Span body)
{
    for (guint i = 0; i < rule_count; i++)
        if (!rule_table[i].clues && rule_matches(i, body))
            return &rule_table[i];
    return NULL;
}

guint32 line_key(Span body)
{
    guint32 key = 0;
    guint32 word = 0;
    gboolean has_digit = FALSE;
    for (gsize i = 0; i <= body.length; i++) {
        if (i < body.length && (g_ascii_isalnum(body.text[i]) || (guchar)body.text[i] > 0x7f)) {
            word = word * 31 + (guchar)body.text[i];
            has_digit |= g_ascii_isdigit(body.text[i]);
            continue;
        }
        if (word && !has_digit)
            key = (key ^ word) * 0x01000193;
        word = 0;
        has_digit = FALSE;
    }
    return key;
}
