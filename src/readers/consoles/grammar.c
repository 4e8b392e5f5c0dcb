#include "readers/consoles/grammar.h"

#include "base/text.h"
#include "readers/formats/required_words.h"

enum { MOST_SECTIONS = 32, LONGEST_PATTERN = 4096 };

#define WORD_OF(name, word) word,
static const char *const action_words[] = {ACTIONS(WORD_OF) NULL};
static const char *const group_names[] = {GROUPS(WORD_OF) NULL};

typedef struct {
    Grammar *grammar;
    const DescriptionEntry *entry;
    GPtrArray *sections; /* their names */
    guint32 entered;     /* the sections that some rule leads to */
    GError **error;
} GrammarCompiler;

#define FAIL(compiler, ...) \
    description_fail((compiler)->grammar->description, (compiler)->entry, (compiler)->error, \
                     __VA_ARGS__)

/* PCRE2 counts steps anew from each place where it tries a match, so there is to be only one. */
static Matcher *matcher_new(const GrammarRule *rule, GError **error)
{
    g_autofree char *whole = g_strdup_printf("(*LIMIT_MATCH=30000)(?J)%s%s%s",
                                             *rule->source == '^' ? "" : "^.*?\\K(?:", rule->source,
                                             *rule->source == '^' ? "" : ")");
    g_autoptr(GError) problem = NULL;
    Pattern *pattern = pattern_new(whole, &problem);
    if (!pattern) {
        /* The message should count the characters of the pattern as it was written. */
        g_autoptr(Pattern) bare = pattern_new(rule->source, error);
        if (bare)
            g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    Matcher *matcher = g_new(Matcher, 1);
    matcher->pattern = pattern;
    for (guint i = 0; i < MATCH_GROUPS; i++) {
        const char *name = pattern_group_name(pattern, i);
        matcher->groups[i] = name ? text_index_of(group_names, name) : GROUP_COUNT;
    }
    return matcher;
}

const Matcher *rule_matcher(GrammarRule *rule)
{
    if (g_once_init_enter(&rule->matcher)) {
        GError *error = NULL;
        Matcher *matcher = matcher_new(rule, &error);
        if (!matcher)
            g_error("%s: %s", rule->source, error->message);
        g_once_init_leave(&rule->matcher, matcher);
    }
    return rule->matcher;
}

static gboolean check_pattern(GrammarCompiler *compiler, GrammarRule *rule, gboolean has_status,
                              gboolean follows_test)
{
    g_autoptr(GError) problem = NULL;
    rule->matcher = matcher_new(rule, &problem);
    if (!rule->matcher)
        return FAIL(compiler, "%s.", problem->message);
    guint32 groups = 0;
    for (guint i = 0; i < LONGEST_PATTERN / 2; i++) {
        const char *name = pattern_group_name(rule->matcher->pattern, i);
        if (name && text_index_of(group_names, name) == GROUP_COUNT) {
            g_autofree char *known = g_strjoinv(", ", (char **)group_names);
            return FAIL(compiler, "unknown group \"%s\". The groups are %s.", name, known);
        }
        if (name && i >= MATCH_GROUPS)
            return FAIL(compiler, "too many groups. Write (?:...) for those without a name.");
        groups |= name ? 1U << rule->matcher->groups[i] : 0;
    }
    if ((rule->actions & DO(MESSAGE)) && !(rule->actions & (DO_TEST | DO(HEADING))) &&
        (groups & 1U << GROUP_NAME))
        rule->actions |= DO(ABOUT);
    if ((rule->actions & DO(RESULT)) && !has_status && !(groups & 1U << GROUP_STATUS))
        return FAIL(compiler, "a result needs a group (?<status>...), or a key such as "
                              "\"result failed\".");
    return !(rule->actions & (DO(RESULT) | DO(BEGIN))) || (groups & 1U << GROUP_NAME) ||
           follows_test || FAIL(compiler, "a test needs a group (?<name>...).");
}

/* Reads the sections after "in" or "to", which '|' parts. */
static gboolean read_sections(GrammarCompiler *compiler, GrammarRule *rule, const char *word,
                              const char *names)
{
    g_auto(GStrv) list = g_strsplit(names ? names : "", "|", -1);
    rule->sections = *word == 'i' ? 0 : rule->sections;
    for (char **name = list; *name; name++) {
        guint index = compiler->sections->len;
        if (!g_ptr_array_find_with_equal_func(compiler->sections, *name, g_str_equal, &index))
            g_ptr_array_add(compiler->sections, g_strdup(*name));
        if (index >= MOST_SECTIONS)
            return FAIL(compiler, "a format can have %d sections at most.", MOST_SECTIONS);
        rule->sections |= *word == 'i' ? 1U << index : 0;
        compiler->entered |= *word == 't' ? 1U << index : 0;
        rule->next_section = *word == 't' ? (int)index : rule->next_section;
    }
    return *list || FAIL(compiler, "\"%s\" must be followed by the name of a section.", word);
}

static gboolean read_key(GrammarCompiler *compiler, GrammarRule *rule, gboolean *has_status)
{
    g_auto(GStrv) words = g_strsplit_set(compiler->entry->key, " \t", -1);
    for (char **word = words; *word; word++) {
        guint action = text_index_of(action_words, *word);
        if (action_words[action]) {
            rule->actions |= G_GUINT64_CONSTANT(1) << action;
        } else if (description_status_key(*word, &rule->status)) {
            *has_status = TRUE;
        } else if (g_str_equal(*word, "in") || g_str_equal(*word, "to")) {
            if (!read_sections(compiler, rule, word[0], word[1]))
                return FALSE;
            word++;
        } else if (**word) {
            return FAIL(compiler,
                        "unknown key \"%s\". A console's usual keys are start, result, message, "
                        "totals, end, passed, failed and skipped; a JSON report needs \"tests\".",
                        *word);
        }
    }
    return TRUE;
}

/* The latest definition is filled in first, so that it may use earlier ones. */
static char *fill_in_definitions(const GrammarCompiler *compiler)
{
    GString *source = g_string_new(compiler->entry->value);
    const DescriptionEntry *first = description_entry(compiler->grammar->description, 0);
    for (const DescriptionEntry *entry = compiler->entry;
         entry-- > first && source->len <= LONGEST_PATTERN && strchr(source->str, '{');) {
        const char *name = text_after(entry->key, "define ");
        g_autofree char *use = name ? g_strdup_printf("{%s}", text_skip_blanks(name)) : NULL;
        if (use)
            g_string_replace(source, use, entry->value, MOST_RULES);
    }
    return g_string_free(source, FALSE);
}

static gboolean add_rule(GrammarCompiler *compiler)
{
    Grammar *grammar = compiler->grammar;
    if (grammar->rule_count == MOST_RULES)
        return FAIL(compiler, "a format can have %d patterns at most.", MOST_RULES);
    guint64 bit = G_GUINT64_CONSTANT(1) << grammar->rule_count;
    GrammarRule *rule = &grammar->rules[grammar->rule_count++];
    *rule = (GrammarRule){.sections = G_MAXUINT32, .next_section = -1, .status = RESULT_ERROR};
    rule->source = fill_in_definitions(compiler);
    rule->line = compiler->entry->line;
    gboolean has_status = FALSE;
    if (!read_key(compiler, rule, &has_status))
        return FALSE;
    char *arrow = rule->actions & DO_REPLACE ? strstr(rule->source, " =>") : NULL;
    if (arrow) {
        rule->replacement = description_unquote(text_skip_blanks(arrow + strlen(" =>")));
        *arrow = '\0';
        grammar->replacers |= bit;
    } else if (rule->actions & DO_REPLACE) {
        return FAIL(compiler, "write PATTERN => TEXT.");
    }
    if (!*rule->source || strlen(rule->source) > LONGEST_PATTERN)
        return FAIL(compiler, "a pattern has from 1 to %d characters.", LONGEST_PATTERN);
    rule->clues = required_words_find(rule->source);
    grammar->clueless |= rule->clues ? 0 : bit;
    grammar->openers |= rule->actions & (DO(OPEN) | DO(START) | DO(JOIN)) ? bit : 0;
    gboolean follows_test = (grammar->actions & DO_TEST) != 0;
    grammar->actions |= rule->actions;
    return !grammar->is_own || check_pattern(compiler, rule, has_status, follows_test);
}

static gboolean read_entry(GrammarCompiler *compiler)
{
    Grammar *grammar = compiler->grammar;
    const char *key = compiler->entry->key;
    const char *value = compiler->entry->value;
    ResultStatus status = RESULT_PASSED;
    if (description_status_key(key, &status)) {
        g_autofree char **words = description_words(value);
        for (char **word = words; *word; word++)
            g_array_append_vals(grammar->words, &(ResultWord){*word, status}, 1);
    } else if (g_str_equal(key, "total")) {
        g_strfreev(grammar->total_words);
        grammar->total_words = description_words(value);
    } else if (g_str_equal(key, "headings_in_name") || g_str_equal(key, "headings_in_suite")) {
        g_free(grammar->joiner);
        grammar->joiner = description_unquote(value);
        grammar->headings_suite = g_str_has_suffix(key, "suite");
    } else if (g_str_equal(key, "names") || g_str_equal(key, "counted")) {
        static const char *const traits[] = {"some", "more", "tries", "checks", NULL};
        g_auto(GStrv) words = description_words(value);
        for (char **word = words; *word; word++) {
            if (text_index_of(traits, *word) / 2 != (*key == 'c'))
                return FAIL(compiler, "names can be some or more, and counted tries or checks.");
            grammar->traits |= 1U << text_index_of(traits, *word);
        }
    } else if (!text_after(key, "define ")) {
        return add_rule(compiler);
    }
    return TRUE;
}

static gboolean compile(GrammarCompiler *compiler)
{
    Grammar *grammar = compiler->grammar;
    for (guint i = 0; i < grammar->description->entries->len; i++) {
        compiler->entry = description_entry(grammar->description, i);
        if (!read_entry(compiler))
            return FALSE;
    }
    compiler->entry = NULL;
    for (guint i = 1; i < compiler->sections->len; i++)
        if (!(compiler->entered & 1U << i))
            return FAIL(compiler, "no key leads \"to %s\".", (char *)compiler->sections->pdata[i]);
    grammar->openers = (grammar->openers ? grammar->openers : G_MAXUINT64) & ~grammar->replacers;
    return (grammar->actions & (DO_TEST | DO_COUNT | DO(FAILURE))) ||
           FAIL(compiler, "this format finds nothing. Give it \"result\" for a console's lines, or "
                          "\"tests\" for a JSON report.");
}

Grammar *grammar_new(const Description *description, gboolean is_own, GError **error)
{
    Grammar *grammar = g_new0(Grammar, 1);
    grammar->description = description;
    grammar->is_own = is_own;
    grammar->words = g_array_new(TRUE, TRUE, sizeof(ResultWord));
    g_autoptr(GPtrArray) sections = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(sections, g_strdup("tests"));
    if (!compile(&(GrammarCompiler){grammar, NULL, sections, 0, error}))
        g_clear_pointer(&grammar, grammar_free);
    return grammar;
}

void grammar_free(Grammar *grammar)
{
    for (GrammarRule *rule = grammar->rules; rule < grammar->rules + grammar->rule_count; rule++) {
        pattern_free(rule->matcher ? rule->matcher->pattern : NULL);
        g_free(rule->matcher);
        g_free(rule->source);
        g_free(rule->replacement);
        g_free(rule->clues);
    }
    for (guint i = 0; i < grammar->words->len; i++)
        g_free((char *)g_array_index(grammar->words, ResultWord, i).word);
    g_array_unref(grammar->words);
    g_strfreev(grammar->total_words);
    g_free(grammar->joiner);
    g_clear_pointer(&grammar->keywords, keywords_free);
    g_free(grammar);
}

guint64 grammar_candidates(Grammar *grammar, Span text)
{
    if (g_once_init_enter(&grammar->keywords)) {
        Keywords *keywords = keywords_new();
        for (guint i = 0; i < grammar->rule_count; i++)
            if (grammar->rules[i].clues)
                keywords_add(keywords, grammar->rules[i].clues, G_GUINT64_CONSTANT(1) << i);
        g_once_init_leave(&grammar->keywords, keywords);
    }
    return grammar->clueless | keywords_find(grammar->keywords, text.text, text.length);
}

gboolean grammar_status(const Grammar *grammar, Span word, ResultStatus *status)
{
    static const ResultWord common[] = {
        {"passed", RESULT_PASSED},   {"pass", RESULT_PASSED},     {"ok", RESULT_PASSED},
        {"failed", RESULT_FAILED},   {"fail", RESULT_FAILED},     {"failure", RESULT_FAILED},
        {"failures", RESULT_FAILED}, {"skipped", RESULT_SKIPPED}, {"skip", RESULT_SKIPPED},
        {"error", RESULT_ERROR},     {"errors", RESULT_ERROR},    {"timeout", RESULT_TIMEOUT}};
    const ResultWord *found = result_word_find(&g_array_index(grammar->words, ResultWord, 0), word);
    for (gsize i = 0; !found && i < G_N_ELEMENTS(common); i++)
        if (word.length == strlen(common[i].word) &&
            g_ascii_strncasecmp(word.text, common[i].word, word.length) == 0)
            found = &common[i];
    if (found)
        *status = found->status;
    return found != NULL;
}
