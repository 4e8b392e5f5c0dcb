#include "site/parts/run_details.h"

#include "base/hash.h"
#include "outcomes/run.h"
#include "site/parts/links.h"
#include "site/parts/values.h"
#include "store/history.h"

enum { SETTINGS_SHOWN = 200, ANNOTATIONS_SHOWN = 60, JOBS_NAMED = 2, ANNOTATION_SHOWN = 1000 };

/* One thing that some jobs said. */
typedef struct {
    guint64 hash;
    union {
        EnvironmentEntry setting;
        Annotation annotation;
    };
    const Job *jobs[JOBS_NAMED], *last;
    guint job_count;
} Fold;

typedef struct {
    GPtrArray *list; /* Fold, in order of first mention */
    GHashTable *by_hash;
} Folds;

static Folds folds_new(void)
{
    return (Folds){g_ptr_array_new_with_free_func(g_free),
                   g_hash_table_new(g_int64_hash, g_int64_equal)};
}

static void folds_clear(Folds *folds)
{
    g_hash_table_unref(folds->by_hash);
    g_ptr_array_unref(folds->list);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Folds, folds_clear)

static void folds_add(Folds *folds, const Fold *said, const Job *job)
{
    Fold *fold = g_hash_table_lookup(folds->by_hash, said);
    if (!fold) {
        fold = g_memdup2(said, sizeof *said);
        g_hash_table_add(folds->by_hash, fold);
        g_ptr_array_add(folds->list, fold);
    }
    if (!job || job == fold->last)
        return;
    if (fold->job_count < JOBS_NAMED)
        fold->jobs[fold->job_count] = job;
    fold->job_count++;
    fold->last = job;
}

static void put_speakers(const Page *page, Data *item, const Fold *fold)
{
    Data *names = data_list(item, "named_jobs");
    for (guint i = 0; fold->job_count <= JOBS_NAMED && i < fold->job_count; i++)
        data_child(names, NULL, link_series(page, fold->jobs[i]->series));
    put_counted(item, "job_count", fold->job_count > JOBS_NAMED ? fold->job_count : 0, "job");
}

static gint compare_settings(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const Fold *const *)a)->setting.key, (*(const Fold *const *)b)->setting.key);
}

void put_environment(const Page *page, Data *data, const GPtrArray *jobs)
{
    g_auto(Folds) folds = folds_new();
    guint speaking = 0;
    for (guint i = 0; i < jobs->len; i++) {
        g_autoptr(GArray) entries = history_read_environment(page->site->history, jobs->pdata[i]);
        speaking += entries->len > 0;
        for (guint k = 0; k < entries->len; k++) {
            EnvironmentEntry entry = g_array_index(entries, EnvironmentEntry, k);
            Fold said = {hash_text(hash_text(0, entry.key), entry.value), .setting = entry};
            folds_add(&folds, &said, jobs->pdata[i]);
        }
    }
    g_ptr_array_sort(folds.list, compare_settings);

    Listing listing = put_listing(page, data, "environment", folds.list->len, SETTINGS_SHOWN);
    Data *values = NULL;
    for (guint i = 0; i < listing.shown; i++) {
        const Fold *fold = folds.list->pdata[i];
        if (i == 0 || compare_settings(&folds.list->pdata[i - 1], &fold) != 0) {
            Data *item = data_map(listing.items, NULL);
            put_clipped(page, item, "key", fold->setting.key, NAME_SHOWN);
            values = data_list(item, "values");
        }
        Data *value = data_map(values, NULL);
        put_clipped(page, value, "value", fold->setting.value, LINE_SHOWN);
        data_flag(value, "overridden", fold->setting.overridden);
        data_flag(value, "partial", fold->job_count < speaking);
        put_speakers(page, value, fold);
    }
}

static void fold_annotations(Folds *folds, GArray *annotations, const Job *job)
{
    for (guint i = 0; i < annotations->len; i++) {
        Annotation annotation = g_array_index(annotations, Annotation, i);
        Fold said = {hash_text(annotation.level, annotation.message), .annotation = annotation};
        folds_add(folds, &said, job);
    }
    g_array_unref(annotations);
}

static gint compare_annotations(gconstpointer a, gconstpointer b)
{
    const Fold *one = *(const Fold *const *)a, *other = *(const Fold *const *)b;
    if (one->annotation.level != other->annotation.level)
        return one->annotation.level < other->annotation.level ? -1 : 1;
    return (gint)other->job_count - (gint)one->job_count;
}

void put_annotations(const Page *page, Data *data, const Run *run, const GPtrArray *jobs)
{
    const History *history = page->site->history;
    g_auto(Folds) folds = folds_new();
    fold_annotations(&folds, history_read_run_annotations(history, run), NULL);
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        if (job_verdict(job) == VERDICT_FAIL)
            fold_annotations(&folds, history_read_diagnostics(history, job), job);
        fold_annotations(&folds, history_read_annotations(history, job), job);
    }
    g_ptr_array_sort(folds.list, compare_annotations);

    Listing listing = put_listing(page, data, "annotations", folds.list->len, ANNOTATIONS_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const Fold *fold = folds.list->pdata[i];
        Data *item = data_map(listing.items, NULL);
        data_text(item, "level", level_name(fold->annotation.level));
        put_clipped(page, item, "message", fold->annotation.message, ANNOTATION_SHOWN);
        put_clipped(page, item, "file", fold->annotation.file, NAME_SHOWN);
        data_integer(item, "line", fold->annotation.line);
        put_speakers(page, item, fold);
    }
}
