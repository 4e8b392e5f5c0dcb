/* Reading a kept log again gives the failures that the whole log gave. */
#include "readers/reader.h"

#include <string.h>

#define STAMP "2024-05-01T02:03:04.0000000Z "

/* How a service's log begins with a step, opens another, and ends after a failed one. */
typedef struct {
    const char *prefix, *header, *step, *verdict;
} Service;

static const Service services[] = {
    {STAMP,
     STAMP "Current runner version: '2.320.0'\n" STAMP "##[group]Run ./first\n" STAMP
           "##[endgroup]\n",
     STAMP "##[group]Run ./go\n" STAMP "./go\n" STAMP "shell: bash\n" STAMP "##[endgroup]\n",
     STAMP "##[error]Process completed with exit code 1.\n" STAMP "Cleaning up orphan processes\n"},
    {"",
     "travis_fold:start:system_info\r\033[0KBuild id: 1\ntravis_fold:end:system_info\n"
     "travis_time:start:00\r\033[0K$ ./first\n",
     "travis_time:start:01\r\033[0K$ ./go\n",
     "The command \"./go\" exited with 1.\n\nDone. Your build exited with 1.\n"},
    {"", "Running with gitlab-runner 17.0.0 (abc)\nsection_start:1714528983:get_sources\r\033[0K\n",
     "section_end:1714528984:get_sources\r\033[0K\n"
     "section_start:1714528984:step_script\r\033[0KExecuting \"step_script\" stage\n",
     "section_end:1714528985:step_script\r\033[0K\nERROR: Job failed: exit code 1\n"},
};

static void print(GString *log, const Service *service, const char *line, guint times)
{
    while (times--)
        g_string_append_printf(log, "%s%s\n", service->prefix, line);
}

static GString *failed_log(const Service *service, guint filler)
{
    GString *log = g_string_new(service->header);
    print(log, service, "the first step is at work", 20);
    print(log, service, "it is done", 2);
    g_string_append(log, service->step);
    for (int i = 0; i < 2; i++) {
        print(log, service, "one more file goes to the staging folder", filler);
        print(log, service, i ? "[ RUN      ] Cart.Tax" : "[ RUN      ] Cart.Sum", 1);
        print(log, service, "cart.cc:9: Failure", 1);
        print(log, service, "\033[31mExpected 4, and it was 3\033[0m", 1);
        print(log, service, i ? "[  FAILED  ] Cart.Tax (1 ms)" : "[  FAILED  ] Cart.Sum (1 ms)", 1);
    }
    print(log, service, "one more file goes to the staging folder", filler);
    return g_string_append(log, service->verdict);
}

/* `*reader` is found if it is NULL. */
static const Record *read_log(const char *text, const Reader **reader, Document *document)
{
    g_autofree char *copy = g_strdup(text);
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    g_auto(Input) input = {.path = "job.log", .text = copy, .length = strlen(text), .zone = zone};
    *reader = *reader ? *reader : reader_find(&input);
    g_assert_true((*reader)->read(&input, document, NULL));
    g_assert_cmpuint(document->records->len, ==, 1);
    return document->records->pdata[0];
}

static void check_service(const Service *service, guint filler)
{
    g_autoptr(GString) log = failed_log(service, filler);
    g_autoptr(Document) first = document_new();
    g_autoptr(Document) second = document_new();
    const Reader *reader = NULL;
    const Record *whole = read_log(log->str, &reader, first);
    g_assert_cmpuint(strlen(whole->kept_log), <=, KEPT_LOG_LIMIT);
    g_assert_null(strstr(whole->kept_log, "the first step"));

    const Record *again = read_log(whole->kept_log, &reader, second);
    g_assert_cmpint(again->job.status, ==, STATUS_FAILURE);
    g_assert_cmpint(result_set_counts(again->result_sets->pdata[0]).failed, ==, 2);
    g_assert_cmpstr(g_array_index(again->excerpts, Excerpt, 0).text, ==,
                    g_array_index(whole->excerpts, Excerpt, 0).text);
}

static void test_short_steps(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(services); i++)
        check_service(&services[i], 10);
}

static void test_long_steps(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(services); i++)
        check_service(&services[i], 20000);
}

static void test_a_gap_fails_no_test(void)
{
    g_autoptr(GString) log = g_string_new("=== RUN   TestSum\n--- FAIL: TestSum (0.00s)\n");
    for (int i = 0; i < 10000; i++)
        g_string_append_printf(
            log, i < 5000 ? "=== RUN   TestTax%d\n" : "--- PASS: TestTax%d (0.00s)\n", i % 5000);
    g_string_append(log, "FAIL\nFAIL\tcart\t0.1s\n");
    g_autoptr(Document) first = document_new();
    g_autoptr(Document) second = document_new();
    const Reader *reader = NULL;
    const Record *again = read_log(read_log(log->str, &reader, first)->kept_log, &reader, second);
    g_assert_cmpint(result_set_counts(again->result_sets->pdata[0]).failed, ==, 1);
}

static void test_a_passing_log_is_not_kept(void)
{
    g_autofree char *log = g_strconcat(services[0].header, services[0].step,
                                       STAMP "Cleaning up orphan processes\n", NULL);
    g_autoptr(Document) document = document_new();
    const Reader *reader = NULL;
    g_assert_null(read_log(log, &reader, document)->kept_log);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/kept-log/short-steps", test_short_steps);
    g_test_add_func("/kept-log/long-steps", test_long_steps);
    g_test_add_func("/kept-log/a-gap-fails-no-test", test_a_gap_fails_no_test);
    g_test_add_func("/kept-log/a-passing-log-is-not-kept", test_a_passing_log_is_not_kept);
    return g_test_run();
}
