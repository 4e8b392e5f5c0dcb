#include "base/keywords.h"

#include <string.h>

/* Compares with a plain search, for words of each length at each place in a text. */
static void test_agrees_with_strstr(void)
{
    static const char *const words[] = {"aba",     "abab",     "bb ab",     "a b a ",
                                        "bbbaabb", "ab  ab b", "b bab aba", "aabb  aabb b"};
    Keywords *keywords = keywords_new();
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        keywords_add(keywords, words[i], 1U << i);
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int length = g_test_rand_int_range(0, 20); length > 0; length--)
            g_string_append_c(text, "ab "[g_test_rand_int_range(0, 3)]);
        if (round % 2)
            g_string_insert(text, g_test_rand_int_range(0, (int)text->len + 1),
                            words[g_test_rand_int_range(0, G_N_ELEMENTS(words))]);
        guint64 expected = 0;
        for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
            expected |= strstr(text->str, words[i]) ? 1U << i : 0;
        g_assert_cmphex(keywords_find(keywords, text->str, text->len), ==, expected);

        gsize end = 0;
        for (gsize at = 1; at <= text->len; at++) {
            guint64 ending = 0;
            for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
                if (strlen(words[i]) <= at &&
                    g_str_has_prefix(text->str + at - strlen(words[i]), words[i]))
                    ending |= 1U << i;
            if (!ending)
                continue;
            g_assert_cmphex(keywords_next(keywords, text->str, text->len, &end), ==, ending);
            g_assert_cmpuint(end, ==, at);
        }
        g_assert_cmphex(keywords_next(keywords, text->str, text->len, &end), ==, 0);
    }
    keywords_free(keywords);
}

static void test_only_capitals_ask_for_a_case(void)
{
    Keywords *keywords = keywords_new();
    keywords_add(keywords, "error|warning", 1);
    keywords_add(keywords, "FAIL", 2);
    g_assert_cmphex(keywords_find(keywords, "Warning: fail", 13), ==, 1);
    g_assert_cmphex(keywords_find(keywords, "ERROR: FAIL", 11), ==, 3);
    keywords_free(keywords);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/keywords/agrees-with-strstr", test_agrees_with_strstr);
    g_test_add_func("/keywords/only-capitals-ask-for-a-case", test_only_capitals_ask_for_a_case);
    return g_test_run();
}
