/* Whatever is packed comes back as it was, and a damaged blob is never taken for results. */
#include <glib/gstdio.h>

#include "store/figures.h"
#include "store/pack.h"

typedef struct {
    char *path;
    Store *store;
} Fixture;

static void set_up(Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
    g_close(g_file_open_tmp("cidash-XXXXXX.db", &fixture->path, NULL), NULL);
    fixture->store = store_open(fixture->path, STORE_CREATE, NULL);
    g_assert_nonnull(fixture->store);
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
    store_close(fixture->store);
    g_unlink(fixture->path);
    g_free(fixture->path);
}

/* Of any width, so that each length of a varint occurs. */
static guint32 any_number(void)
{
    return (guint32)g_test_rand_int() >> g_test_rand_int_range(0, 32);
}

static GArray *make_entries(void)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    gboolean has_durations = g_test_rand_bit();
    gboolean has_locations = g_test_rand_bit();
    int calm = g_test_rand_int_range(1, 12);
    Entry entry = {.test = 1};
    for (int count = g_test_rand_int_range(0, 200); count > 0; count--) {
        entry.test += any_number() >> 9;
        entry.milliseconds =
            has_durations && g_test_rand_int_range(0, 9) ? any_number() : G_MAXUINT32;
        if (has_locations && g_test_rand_bit())
            entry.location = (Location){any_number(), any_number()};
        /* Neighbours often share their outcome, which makes stretches. */
        if (!g_test_rand_int_range(0, calm)) {
            gboolean is_plain = g_test_rand_bit();
            entry.status = is_plain ? 0 : (guint8)g_test_rand_int_range(0, RESULT_STATUS_COUNT);
            entry.retries = is_plain || g_test_rand_bit() ? 0 : (guint16)any_number();
            entry.message = is_plain || g_test_rand_bit() ? 0 : any_number();
        }
        g_array_append_val(entries, entry);
    }
    return entries;
}

static SetRow write_set(Store *store, const Entry *entries, guint count)
{
    SetRow set = {.list_id = pack_write_list(store, entries, count)};
    pack_write(store, &set, entries, count);
    return set;
}

static void check_durations(Store *store, const SetRow *set, const Entry *entries, guint count)
{
    gsize length = 0;
    const guint8 *packed = pack_find_durations(store, set->id, &length);
    g_autofree guint32 *slots = g_new(guint32, count + 1);
    g_autofree guint32 *all = g_new0(guint32, count + 1);
    for (guint i = 0; i < count; i++)
        slots[i] = count - 1 - i;
    if (packed)
        pack_decode_durations(packed, length, slots, count, all);
    for (guint i = 0; i < count; i++) {
        g_assert_cmpuint(packed ? all[slots[i]] : G_MAXUINT32, ==, entries[i].milliseconds);
        g_assert_cmpuint(packed ? pack_decode_duration(packed, length, i) : G_MAXUINT32, ==,
                         entries[i].milliseconds);
    }
}

static void test_results_come_back(Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
    for (int round = 0; round < 500; round++) {
        g_autoptr(GArray) written = make_entries();
        const Entry *wanted = (const Entry *)(void *)written->data;
        SetRow set = write_set(fixture->store, wanted, written->len);
        g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(Entry));
        pack_read(fixture->store, &set, read);
        g_assert_cmpuint(read->len, ==, written->len);
        TestCounts counts = {0};
        for (guint i = 0; i < read->len; i++) {
            const Entry *got = &g_array_index(read, Entry, i);
            g_assert_cmpuint(got->test, ==, wanted[i].test);
            g_assert_cmpuint(got->status, ==, wanted[i].status);
            g_assert_cmpuint(got->retries, ==, wanted[i].retries);
            g_assert_cmpuint(got->message, ==, wanted[i].message);
            g_assert_cmpuint(got->milliseconds, ==, wanted[i].milliseconds);
            g_assert_cmpmem(&got->location, sizeof(Location), &wanted[i].location,
                            sizeof(Location));
            test_counts_add(&counts, got->status, 1);
        }
        g_assert_cmpmem(&counts, sizeof counts, &set.counts, sizeof counts);
        g_assert_cmpint(sql_integer(fixture->store,
                                    "SELECT count(*) FROM failed_result WHERE set_id = ?", "i",
                                    set.id),
                        ==, counts.failed);
        check_durations(fixture->store, &set, wanted, written->len);
    }
    g_assert_true(store_check(fixture->store, NULL));
}

/* `data` is SQL that spoils a set of one result. */
static void test_damage_is_refused(Fixture *fixture, gconstpointer data)
{
    Entry entry = {1, 0, 250, 0, RESULT_FAILED, {1, 7}};
    SetRow set = write_set(fixture->store, &entry, 1);
    sql_script(fixture->store, data);
    g_assert_true(store_check(fixture->store, NULL));
    g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(Entry));
    pack_read(fixture->store, &set, read);
    g_autoptr(GError) error = NULL;
    g_assert_false(store_check(fixture->store, &error));
    g_assert_nonnull(strstr(error->message, "is damaged"));
}

static void test_an_unknown_status_is_no_pass(Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
    Entry entry = {.test = 1, .status = RESULT_STATUS_COUNT};
    SetRow set = write_set(fixture->store, &entry, 1);
    g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(Entry));
    pack_read(fixture->store, &set, read);
    g_assert_false(store_check(fixture->store, NULL));
}

static double any_figure(void)
{
    static const double special[] = {0,   NAN,        -1,           126,  127,
                                     0.1, 9999999999, 9999999999.6, 1e10, 1e-9};
    if (g_test_rand_bit())
        return special[g_test_rand_int_range(0, G_N_ELEMENTS(special))];
    return g_test_rand_double_range(-1, 1) * pow(10, g_test_rand_int_range(-40, 40));
}

static void check_figure(double got, double wanted)
{
    g_assert_cmpint(isnan(got) != 0, ==, isnan(wanted) != 0);
    if (!isnan(wanted))
        g_assert_cmpfloat(fabs(got - wanted), <=, fabs(wanted) * 1e-9);
    if (wanted == trunc(wanted) && fabs(wanted) < 1e10)
        g_assert_cmpfloat(got, ==, wanted);
}

static void test_c_and_sql_read_the_same_figures(Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
    Store *store = fixture->store;
    const Detail *detail = &record_details[DETAIL_METRICS];
    g_autoptr(GStringChunk) text = g_string_chunk_new(4096);
    for (gint64 id = 1; id <= 40; id++) {
        g_autoptr(GArray) written = g_array_new(FALSE, FALSE, sizeof(Metric));
        for (int count = g_test_rand_int_range(0, 250); count > 0; count--) {
            g_autofree char *name = g_strdup_printf("%u", written->len);
            Metric metric = {NULL, g_string_chunk_insert(text, name), "s", BETTER_LOWER,
                             id % 2 ? any_figure() : count};
            g_array_append_val(written, metric);
        }
        figures_insert(store, detail, NULL, id, written);
        sql_run(store, "INSERT INTO job (key, id) VALUES (?1, ?1)", "i", id);
        sql_run(store, "INSERT INTO part VALUES (?1, 0, ?1, $HOLDS_METRICS)", "i", id);

        g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(Metric));
        figures_read(store, detail, id, read);
        g_assert_cmpuint(read->len, ==, written->len);
        sqlite3_stmt *view = sql_query(
            store,
            "SELECT value FROM metrics WHERE job_id = ? AND better = 'lower' ORDER BY name + 0",
            "i", id);
        for (guint i = 0; i < written->len; i++) {
            const Metric *wanted = &g_array_index(written, Metric, i);
            g_assert_cmpstr(g_array_index(read, Metric, i).name, ==, wanted->name);
            check_figure(g_array_index(read, Metric, i).value, wanted->value);
            g_assert_true(sql_next(store, view));
            check_figure(
                sqlite3_column_type(view, 0) == SQLITE_NULL ? NAN : sqlite3_column_double(view, 0),
                wanted->value);
        }
        g_assert_false(sql_next(store, view));
    }
    g_assert_true(store_check(store, NULL));
}

static void test_a_figure_takes_under_eight_bytes(Fixture *fixture,
                                                  G_GNUC_UNUSED gconstpointer data)
{
    enum { FIGURES = 2000, RUNS = 50 };
    const char *size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    g_autoptr(GArray) metrics = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Metric)), FIGURES);
    gint64 before = sql_integer(fixture->store, size, "");
    for (gint64 id = 1; id <= RUNS; id++) {
        for (guint i = 0; i < FIGURES; i++)
            g_array_index(metrics, Metric, i).value = g_test_rand_double_range(1e-7, 1e-6);
        figures_insert(fixture->store, &record_details[DETAIL_METRICS], NULL, id, metrics);
    }
    g_assert_cmpfloat((double)(sql_integer(fixture->store, size, "") - before) / FIGURES / RUNS, <,
                      8);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*test)(Fixture *, gconstpointer);
        const char *sql;
    } tests[] = {
        {"/pack/results-come-back", test_results_come_back},
        {"/pack/unknown-status", test_an_unknown_status_is_no_pass},
        {"/pack/later-version", test_damage_is_refused,
         "UPDATE outcomes SET packed = x'030001010000'"},
        {"/pack/too-many-outcomes", test_damage_is_refused,
         "UPDATE outcomes SET packed = x'020002010000'"},
        {"/pack/no-version", test_damage_is_refused, "UPDATE durations SET packed = x''"},
        {"/pack/cut-list", test_damage_is_refused,
         "UPDATE test_list SET packed = substr(packed, 1, 4)"},
        {"/pack/wild-count", test_damage_is_refused, "UPDATE test_list SET count = 2000000000"},
        {"/pack/lost-locations", test_damage_is_refused, "DELETE FROM location_list"},
        {"/figures/c-and-sql", test_c_and_sql_read_the_same_figures},
        {"/figures/size", test_a_figure_takes_under_eight_bytes},
    };
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(tests); i++)
        g_test_add(tests[i].name, Fixture, tests[i].sql, set_up, tests[i].test, tear_down);
    return g_test_run();
}
