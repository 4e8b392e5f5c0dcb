#include "cli/update.h"

#include "archive/intake.h"
#include "base/error.h"
#include "base/text.h"
#include "store/account.h"
#include "store/writer.h"

enum {
    MOST_THREADS = 256,
    USUAL_MOST_THREADS = 8,
    MOST_PROBLEMS_SHOWN = 50,
    PROGRESS_MICROSECONDS = 100 * 1000
};

/* How the reading goes. */
typedef struct {
    const Invocation *invocation;
    Store *store;
    Writer *writer;
    Walk *walk;
    FileStamp *stamps;   /* by file */
    guint *understood;   /* by INPUT */
    char **first_excuse; /* by INPUT: why a file in it was skipped */
    GPtrArray *problems;
    guint read, known, skipped, damaged;
    guint64 bytes;
    gint64 last_progress;
} Reading;

void update_init(Update *update)
{
    const GOptionEntry entries[G_N_ELEMENTS(update->entries)] = {
        {"workflow", 0, 0, G_OPTION_ARG_STRING, &update->workflow, "The workflow of these files",
         "NAME"},
        {"run", 0, 0, G_OPTION_ARG_STRING, &update->run, "Their run: a number, date or name",
         "RUN"},
        {"job", 0, 0, G_OPTION_ARG_STRING, &update->job, "Their job", "NAME"},
        {"commit", 0, 0, G_OPTION_ARG_STRING, &update->commit, "The commit that they tested",
         "SHA"},
        {"branch", 0, 0, G_OPTION_ARG_STRING, &update->branch, "Its branch", "NAME"},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &update->strict,
         "Exit with 1 if a file is unreadable or damaged", NULL},
        {"threads", 'j', 0, G_OPTION_ARG_INT, &update->threads,
         "Worker threads (default: one for each core, up to 8)", "N"},
        {0}};
    memcpy(update->entries, entries, sizeof entries);
    update->threads = (int)MIN(g_get_num_processors(), USUAL_MOST_THREADS);
}

void update_clear(Update *update)
{
    char *texts[] = {update->workflow, update->run, update->job, update->commit, update->branch};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    analysis_clear(&update->analysis);
    g_clear_pointer(&update->store, store_close);
    g_clear_error(&update->shortfall);
}

static gboolean recall(Source *source, gpointer data)
{
    return writer_recall(((const Reading *)data)->writer, source);
}

static void count_arrival(Reading *reading, const Arrival *arrival, gboolean is_new)
{
    const Source *source = &arrival->source;
    const FoundFile *file = arrival->file;
    FileStamp *stamp = &reading->stamps[file - &g_array_index(reading->walk->files, FoundFile, 0)];
    stamp->understood += source_is_understood(source->status);
    stamp->damaged += source_is_damaged(source->status);
    reading->bytes += is_new ? arrival->size : 0;
    if (source_is_damaged(source->status)) {
        g_autofree char *path = g_strdelimit(g_strdup(source->path), "\n", ' ');
        g_ptr_array_add(reading->problems, g_strconcat(path, ": ", source->message, NULL));
    }
    /* The cause may pass, as a lack of memory or of permission does. */
    if (source->status == SOURCE_ERROR && !arrival->size)
        stamp->stamp = 0;
    if (source->status == SOURCE_SKIPPED && !reading->first_excuse[file->input])
        reading->first_excuse[file->input] = g_strconcat(source->path, ": ", source->message, NULL);
    reading->skipped += source->status == SOURCE_SKIPPED;
    if (source_is_understood(source->status))
        *(is_new ? &reading->read : &reading->known) += 1;
}

static gboolean receive(const Arrival *arrival, gpointer data)
{
    Reading *reading = data;
    gboolean is_new = arrival->kind == ARRIVAL_NEW &&
                      writer_add(reading->writer, &arrival->source, arrival->document);
    if (!is_new)
        writer_touch(
            reading->writer, &arrival->source,
            writer_is_rewritten(reading->writer, &arrival->file->source, arrival->file->stamp));
    if (arrival->kind != ARRIVAL_CONTAINER)
        count_arrival(reading, arrival, is_new);
    gint64 now = g_get_monotonic_time();
    if (now - reading->last_progress > PROGRESS_MICROSECONDS) {
        reading->last_progress = now;
        guint done = reading->read + reading->known + reading->skipped;
        invocation_progress(reading->invocation, "Reading: %u of %u files, %.0f MB", done,
                            MAX(done, reading->walk->files->len), (double)reading->bytes / 1e6);
    }
    return store_check(reading->store, NULL);
}

static void read_files(Reading *reading, int threads)
{
    const GArray *files = reading->walk->files;
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    gint64 bytes = 0;
    for (guint i = 0; i < files->len; i++) {
        FoundFile *file = &g_array_index(files, FoundFile, i);
        FileStamp old = writer_find_stamp(reading->writer, file->source.place);
        gboolean unchanged = file->stamp && old.stamp == file->stamp;
        reading->stamps[i] = unchanged ? old : (FileStamp){file->stamp};
        reading->known += reading->stamps[i].understood;
        reading->skipped += unchanged && !old.understood && !old.damaged;
        if (!unchanged) {
            g_ptr_array_add(changed, file);
            bytes += file->size;
        }
    }
    if (changed->len) {
        writer_load_known(reading->writer, bytes);
        intake_run(changed,
                   &(IntakePlan){reading->invocation->settings, threads, recall, receive, reading});
    }
    for (guint i = 0; i < changed->len; i++) {
        const FoundFile *file = changed->pdata[i];
        writer_set_stamp(reading->writer, &file->source,
                         reading->stamps[file - &g_array_index(files, FoundFile, 0)]);
    }
    for (guint i = 0; i < files->len; i++) {
        reading->understood[g_array_index(files, FoundFile, i).input] +=
            reading->stamps[i].understood;
        reading->damaged += reading->stamps[i].damaged;
    }
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void report_reading(const Reading *reading)
{
    const Invocation *invocation = reading->invocation;
    g_ptr_array_sort(reading->problems, compare_lines);
    guint shown = MIN(reading->problems->len, MOST_PROBLEMS_SHOWN);
    for (guint i = 0; i < shown; i++)
        invocation_warn(invocation, "%s", (const char *)reading->problems->pdata[i]);

    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree char *size = g_format_size(reading->bytes);
    g_string_printf(line, "Read %u new file%s", reading->read, text_plural(reading->read));
    if (reading->read && reading->bytes)
        g_string_append_printf(line, " (%s)", size);
    const struct {
        guint count;
        const char *what;
    } parts[] = {{reading->known, "read before"},
                 {reading->skipped, "skipped"},
                 {reading->damaged, "damaged or unreadable"}};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i].count)
            g_string_append_printf(line, ", %u %s", parts[i].count, parts[i].what);
    invocation_say(invocation, "%s.", line->str);
    if (reading->skipped || reading->damaged > shown)
        invocation_say(invocation, "`cidash explain` says which and why.");
}

static void report_history(const Invocation *invocation, const History *history)
{
    gint64 results = 0;
    for (guint i = 0; i < history->jobs->len; i++)
        results += test_counts_total(((const Job *)history->jobs->pdata[i])->tests);
    invocation_say(
        invocation, "%s holds %u run%s, %u job%s and %" G_GINT64_FORMAT " test result%s.",
        invocation->database, history->runs->len, text_plural(history->runs->len),
        history->jobs->len, text_plural(history->jobs->len), results, text_plural(results));
    g_autoptr(GArray) remarks = account_read_remarks(history, invocation->settings);
    for (guint i = 0; i < remarks->len; i++) {
        const Remark *remark = &g_array_index(remarks, Remark, i);
        if (remark->is_warning)
            invocation_warn(invocation, "%s%s%s", remark->text,
                            remark->setting ? " To settle that, put this in cidash.ini:\n  " : "",
                            remark->setting ? remark->setting : "");
    }
}

static void find_shortfall(Update *update, const Reading *reading, const GPtrArray *inputs,
                           gboolean optional)
{
    for (guint i = 0; i < inputs->len && !optional && !update->shortfall; i++) {
        const char *excuse = reading->first_excuse[i];
        if (!reading->understood[i])
            error_fail(&update->shortfall,
                       "nothing in %s was understood%s%s%s. `man cidash` lists what it reads, and "
                       "[format NAME] in cidash.ini teaches it more.",
                       (const char *)inputs->pdata[i], excuse ? " (" : "", excuse ? excuse : "",
                       excuse ? ")" : "");
    }
    if (update->strict && reading->damaged && !update->shortfall)
        error_fail(&update->shortfall,
                   "--strict: %u damaged or unreadable file%s. The rest was kept.",
                   reading->damaged, text_plural(reading->damaged));
}

static gboolean read_all(Update *update, Reading *reading, const GPtrArray *databases,
                         GError **error)
{
    g_autoptr(Writer) writer = reading->writer =
        writer_new(update->store, reading->invocation->redactor, reading->invocation->settings);
    for (guint i = 0; i < databases->len; i++) {
        guint count = 0;
        guint added = 0;
        invocation_progress(reading->invocation, "Merging %s", (const char *)databases->pdata[i]);
        if (!writer_merge(writer, databases->pdata[i], &count, &added, error))
            return FALSE;
        reading->read += added;
        reading->known += count - added;
    }
    read_files(reading, update->threads);
    writer_finish(writer);
    return TRUE;
}

static const char *given(const char *option)
{
    return option && *option ? option : NULL;
}

static Store *open_destination(const Update *update, const Invocation *invocation, GError **error)
{
    if (update->destination == TO_HISTORY)
        return store_open(invocation->database, STORE_CREATE, error);
    Store *store = store_open(update->destination == TO_NOWHERE ? NULL : invocation->database,
                              STORE_READ, error);
    if (store)
        store_detach(store);
    return store;
}

gboolean update_run(Update *update, const Invocation *invocation, const char *const *inputs,
                    gboolean optional, const char *site, GError **error)
{
    if (update->threads < 1 || update->threads > MOST_THREADS)
        return invocation_misused(invocation, "--threads takes a number from 1 to 256.", error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GPtrArray) databases = g_ptr_array_new();
    /* `ingest *.db` may well name the history itself. */
    for (; *inputs; inputs++)
        if (!walk_is_same_file(*inputs, invocation->database))
            g_ptr_array_add(store_is_database(*inputs) ? databases : paths, (char *)*inputs);
    g_ptr_array_add(paths, NULL);
    /* The order in which histories are named must not decide that of their undated runs. */
    g_ptr_array_sort(databases, compare_lines);

    g_autofree char *journal = g_strconcat(invocation->database, "-journal", NULL);
    const char *avoid[] = {invocation->database, journal,
                           invocation->config ? invocation->config : "cidash.ini", site, NULL};
    WalkRules rules = {invocation->settings->logs,
                       avoid,
                       {given(update->workflow), given(update->run), given(update->job),
                        given(update->commit), given(update->branch)},
                       (guint)update->threads};
    g_autoptr(Walk) walk = walk_inputs((const char *const *)paths->pdata, &rules, error);
    g_ptr_array_set_size(paths, (gint)paths->len - 1);
    update->store = walk ? open_destination(update, invocation, error) : NULL;
    if (!update->store)
        return FALSE;

    g_autofree FileStamp *stamps = g_new0(FileStamp, walk->files->len + 1);
    g_autofree guint *understood = g_new0(guint, paths->len + 1);
    g_autoptr(GPtrArray) excuses = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(excuses, (gint)paths->len);
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    Reading reading = {invocation,
                       update->store,
                       NULL,
                       walk,
                       stamps,
                       understood,
                       (char **)excuses->pdata,
                       problems,
                       .last_progress = g_get_monotonic_time()};
    gboolean is_kept = update->destination == TO_HISTORY;
    gboolean was_read = read_all(update, &reading, databases, error);
    g_clear_pointer(&walk, walk_free);
    if (!was_read ||
        !load_refresh(invocation, update->store, site || !is_kept, &update->analysis, error) ||
        (is_kept && !store_commit(update->store, error)))
        return FALSE;
    if (is_kept)
        report_reading(&reading);
    if (is_kept && update->analysis.history)
        report_history(invocation, update->analysis.history);
    find_shortfall(update, &reading, paths, optional);
    return TRUE;
}

gboolean update_finish(Update *update, GError **error)
{
    if (!update->shortfall)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&update->shortfall));
    return FALSE;
}
