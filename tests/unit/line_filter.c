/* Which lines a passing log lacked. */
#include "model/line_filter.h"

#include "read_text.h"

#define LOG(day, lines) \
    "2024-05-" day "T02:03:04.0000000Z Current runner version: '2.320.0'\r\n" \
    "2024-05-" day "T02:03:05.0000000Z \033[32mLinked app in 1.5s (3f9a2c1)\033[0m\r\n" \
    "2024-05-" day "T02:03:06.0000000Z " lines "Cleaning up orphan processes\r\n"

static gboolean lacks(const GByteArray *filter, const char *line)
{
    return line_filter_lacks(filter, line, strlen(line));
}

static void test_log(void)
{
    g_autoptr(Document) passed = read_text("job.log", LOG("01", ""));
    const GByteArray *filter = ((Record *)passed->records->pdata[0])->line_filter;
    g_assert_cmpuint(filter->len, ==, 64);
    g_assert_false(lacks(filter, "2024-06-09T11:12:13.1400000Z Linked app in 22.0s (77b0e1d)"));
    g_assert_true(lacks(filter, "2024-06-09T11:12:13.1400000Z Linked lib in 22.0s (77b0e1d)"));
    g_assert_false(lacks(filter, "2024-06-09T11:12:13.1400000Z "));
    g_assert_false(lacks(filter, "the password is ***"));
    g_assert_false(lacks(NULL, "anything"));

    g_autoptr(Document) failed = read_text("job.log", LOG("02", "##[error]Broken\n"));
    g_assert_null(((Record *)failed->records->pdata[0])->line_filter);
}

static char *random_line(GRand *dice)
{
    char *line = g_strdup("Compiling xxxxxxx.c");
    for (char *at = strchr(line, 'x'); *at != '.'; at++)
        *at = (char)g_rand_int_range(dice, 'a', 'z' + 1);
    return line;
}

/* How many of `count` lines from the seed the filter lacks. */
static guint count_lacking(const GByteArray *filter, guint32 seed, guint count)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    guint lacking = 0;
    while (count--) {
        g_autofree char *line = random_line(dice);
        lacking += lacks(filter, line);
    }
    return lacking;
}

static GByteArray *filter_of(guint32 seed, guint count)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    SeenLines seen = {0};
    while (count--) {
        g_autofree char *line = random_line(dice);
        seen_lines_add(&seen, line, strlen(line));
    }
    return seen_lines_filter(&seen);
}

static void test_sizes(void)
{
    for (guint count = 5; count <= 5000; count *= 10) {
        g_autoptr(GByteArray) filter = filter_of(1, count);
        g_assert_cmpuint(filter->len, <=, MAX(64, count * 4));
        g_assert_cmpuint(count_lacking(filter, 1, count), ==, 0);
        g_assert_cmpuint(count_lacking(filter, 2, 1000), >, count < 5000 ? 970 : 900);
    }
    g_assert_null(filter_of(1, 0));
    g_assert_null(filter_of(1, 50000));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/line-filter/log", test_log);
    g_test_add_func("/line-filter/sizes", test_sizes);
    return g_test_run();
}
