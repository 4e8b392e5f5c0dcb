/* Dates, numbers, durations and terminal codes. */
#include <math.h>

#include "base/dates.h"
#include "base/numbers.h"
#include "base/text.h"

static void test_dates(void)
{
    static const char *const cases[][2] = {
        {"2024-03-05T11:30:00.1234567Z", "2024-03-05T11:30:00Z"},
        {"2024-03-05T11:30:00", "2024-03-05T10:30:00Z"},
        {"2024-07-05 11:30:00", "2024-07-05T09:30:00Z"},
        {"2024/03/05 11:30:00 UTC", "2024-03-05T11:30:00Z"},
        {"2024-03-05T11:30:00-05:30", "2024-03-05T17:00:00Z"},
        {"20240305T113000Z", "2024-03-05T11:30:00Z"},
        {"Tue, 05 Mar 2024 11:30:00 -0800 (PST)", "2024-03-05T19:30:00Z"},
        {"Tue Mar  5 11:30:00 2024", "2024-03-05T10:30:00Z"},
        {"March 5, 2024 12:30 AM GMT", "2024-03-05T00:30:00Z"},
        {"25.03.2024 11:30Z", "2024-03-25T11:30:00Z"},
        {"01/02/2024", ""},
        {"1970-01-01T00:00:00", ""},
        {"0001-01-01T00:00:00Z", ""},
        {"2024-02-30", ""},
        {"2100-02-29T00:00:00Z", ""},
        {"2024-13-01T00:00:00Z", ""},
        {"2024-03-05T11:61:00Z", ""},
        {"soon", ""},
    };
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier("CET-1CEST,M3.5.0,M10.5.0/3");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        DateText got = date_format(date_parse(cases[i][0], strlen(cases[i][0]), zone));
        g_assert_cmpstr(got.text, ==, cases[i][1]);
    }
}

/* date_format gets its calendar from the C library. */
static void test_every_day(void)
{
    for (gint64 day = 365; day < (gint64)450 * 365; day++) {
        double moment = (double)(day * SECONDS_PER_DAY + day % SECONDS_PER_DAY);
        DateText date = date_format(moment);
        g_assert_cmpfloat(date_parse(date.text, strlen(date.text), NULL), ==, moment);
    }
}

static void test_durations(void)
{
    static const struct {
        const char *text;
        double seconds;
    } cases[] = {{"0.25", 0.25},        {"1,312.5", 1312.5}, {"0,25", 0.25},
                 {"1.312,5", 1312.5},   {"1e-3", 0.001},     {"1h 21m 27s", 4887},
                 {"20m0s", 1200},       {"12 ms", 0.012},    {"00:01:02.5", 62.5},
                 {"1.02:00:00", 93600}, {"0.02 sec", 0.02}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpfloat_with_epsilon(duration_parse(cases[i].text, strlen(cases[i].text)),
                                       cases[i].seconds, 1e-9);
    static const char *const unknown[] = {"", "-1", "NaN", "3 apples", "s"};
    for (gsize i = 0; i < G_N_ELEMENTS(unknown); i++)
        g_assert_true(isnan(duration_parse(unknown[i], strlen(unknown[i]))));
}

static void test_controls(void)
{
    char text[] = "\033[1;31mred\033(B\033[m\r\n\033]0;title\aplain\033]8;;open\nnext\033";
    text_strip_controls(text, sizeof text - 1);
    g_assert_cmpstr(text, ==, "red\nplain\nnext");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/parse/dates", test_dates);
    g_test_add_func("/parse/every-day", test_every_day);
    g_test_add_func("/parse/durations", test_durations);
    g_test_add_func("/parse/controls", test_controls);
    return g_test_run();
}
