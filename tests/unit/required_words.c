#include "readers/formats/required_words.h"
#include "readers/consoles/grammar.h"

static void test_words(void)
{
    static const char *const cases[][2] = {
        {"^(PASS|FAIL) \\d+", "PASS|FAIL"},
        {"^Ran (?<total>\\d+) tests? in", "Ran "},
        {"colou?r\\.h", "colo"},
        {"(?:optional words)? END{0,2}[)|]x", " EN"},
        {"(?!absent words)(?<!nor these)here", "here"},
        {"long enough|ab", NULL},
        {"(?i)Either Case", NULL},
        {"\\x41BCDEF", NULL},
        {"a\\|b", NULL},
        {"unbalanced)", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *words = required_words_find(cases[i][0]);
        g_assert_cmpstr(words, ==, cases[i][1]);
    }
}

/* The program compiles these patterns only when a line has their words, so a mistake could hide. An
 * opening pattern without such words is tried only on indented lines. */
static void test_built_in_runners(void)
{
    g_autoptr(GPtrArray) descriptions = descriptions_embedded("src/readers/consoles/runners/");
    g_assert_cmpuint(descriptions->len, >, 0);
    for (guint i = 0; i < descriptions->len; i++) {
        g_autoptr(GError) error = NULL;
        Grammar *grammar = grammar_new(descriptions->pdata[i], TRUE, &error);
        g_assert_no_error(error);
        for (guint j = 0; j < grammar->rule_count; j++)
            if ((grammar->openers & grammar->clueless) >> j & 1)
                g_assert_cmpstr(strstr(grammar->rules[j].source, "^(?<indent>(?:  )+"), ==,
                                grammar->rules[j].source);
        grammar_free(grammar);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/required-words/words", test_words);
    g_test_add_func("/required-words/built-in-runners", test_built_in_runners);
    return g_test_run();
}
