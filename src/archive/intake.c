#include "archive/intake.h"

#include <libxml/parser.h>

#include "archive/interpret.h"
#include "base/hash.h"

/* Workers wait while the arrivals not yet stored came from more input than this. */
enum { BACKLOG_BYTES = 8 * 1024 * 1024, LEAST_WEIGHT = 16 * 1024 };

typedef struct {
    const IntakePlan *plan;
    GThreadPool *pool;
    gint stopped;

    GMutex lock;
    GCond arrived, drained;
    GQueue arrivals;
    gsize backlog;
    guint unfinished;
} Intake;

/* A file to unpack or, if it has a piece, a member of that file to interpret. */
typedef struct {
    Intake *intake;
    const FoundFile *file;
    Piece piece;
} IntakeTask;

static gsize weight_of(const Arrival *arrival)
{
    return MAX(arrival->size, LEAST_WEIGHT);
}

static void deliver(Intake *intake, Arrival *arrival)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&intake->lock);
    while (intake->backlog > BACKLOG_BYTES)
        g_cond_wait(&intake->drained, &intake->lock);
    intake->backlog += weight_of(arrival);
    g_queue_push_tail(&intake->arrivals, arrival);
    /* Waking the writer for each small file would cost more than reading it. */
    if (intake->backlog > BACKLOG_BYTES / 8)
        g_cond_signal(&intake->arrived);
}

static void read_piece(Intake *intake, const FoundFile *file, Piece *piece)
{
    Arrival *arrival = g_new(Arrival, 1);
    *arrival = (Arrival){ARRIVAL_NEW, file, file->source, document_new(),
                         piece->whole ? long_text_length(piece->whole) : piece->length};
    Source *source = &arrival->source;
    source->path = document_printf(arrival->document, "%s", piece->path);
    source->place = place_of(piece->path, &source->options);
    guint64 seed = piece->message ? hash_text(0, piece->message) : 0;
    source->content =
        (gint64)(piece->whole ? long_text_hash(piece->whole, seed)
                              : XXH3_64bits_withSeed(piece->bytes, piece->length, seed));
    /* What comes through a pipe is no new version of what came through it before. */
    if (file->is_pipe && g_str_equal(piece->path, file->source.path))
        source->origin = source->content;
    if (!piece->bytes && piece->status == SOURCE_OK) {
        arrival->kind = ARRIVAL_CONTAINER;
    } else if (intake->plan->recall(source, intake->plan->data)) {
        arrival->kind = ARRIVAL_KNOWN;
    } else if (piece->bytes) {
        interpret_piece(piece, intake->plan->settings, source, arrival->document);
    } else {
        source->format = piece->format;
        source->status = piece->status;
        source->message = document_text(arrival->document, piece->message, -1);
    }
    piece_clear(piece);
    deliver(intake, arrival);
}

static void count_task(Intake *intake, int change)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&intake->lock);
    intake->unfinished += (guint)change;
    if (!intake->unfinished)
        g_cond_signal(&intake->arrived);
}

static void start_task(Intake *intake, const FoundFile *file, Piece piece)
{
    IntakeTask *task = g_new(IntakeTask, 1);
    *task = (IntakeTask){intake, file, piece};
    count_task(intake, 1);
    g_thread_pool_push(intake->pool, task, NULL);
}

/* An archive unpacks on one thread. Where no other file waits, idle threads parse its members. */
static void receive_piece(Piece piece, gboolean is_member, gpointer data)
{
    const IntakeTask *task = data;
    Intake *intake = task->intake;
    if (g_atomic_int_get(&intake->stopped))
        piece_clear(&piece);
    else if (is_member && (int)g_thread_pool_unprocessed(intake->pool) < intake->plan->threads - 1)
        start_task(intake, task->file, piece);
    else
        read_piece(intake, task->file, &piece);
}

static void run_task(gpointer task_data, gpointer intake_data)
{
    g_autofree IntakeTask *task = task_data;
    Intake *intake = intake_data;
    if (task->piece.path)
        read_piece(intake, task->file, &task->piece);
    else if (!g_atomic_int_get(&intake->stopped))
        unpack_file(task->file, receive_piece, task);
    count_task(intake, -1);
}

/* NULL when all work is done. */
static Arrival *next_arrival(Intake *intake)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&intake->lock);
    while (!intake->arrivals.length && intake->unfinished)
        g_cond_wait(&intake->arrived, &intake->lock);
    Arrival *arrival = g_queue_pop_head(&intake->arrivals);
    if (arrival)
        intake->backlog -= weight_of(arrival);
    g_cond_broadcast(&intake->drained);
    return arrival;
}

void intake_run(GPtrArray *files, const IntakePlan *plan)
{
    xmlInitParser();
    Intake intake = {.plan = plan};
    g_mutex_init(&intake.lock);
    g_cond_init(&intake.arrived);
    g_cond_init(&intake.drained);
    intake.pool = g_thread_pool_new(run_task, &intake, plan->threads, TRUE, NULL);
    for (guint i = 0; i < files->len; i++)
        start_task(&intake, files->pdata[i], (Piece){0});

    for (Arrival *arrival; (arrival = next_arrival(&intake)); g_free(arrival)) {
        if (!g_atomic_int_get(&intake.stopped) && !plan->receive(arrival, plan->data))
            g_atomic_int_set(&intake.stopped, TRUE);
        document_free(arrival->document);
    }
    g_thread_pool_free(intake.pool, FALSE, TRUE);
    g_cond_clear(&intake.drained);
    g_cond_clear(&intake.arrived);
    g_mutex_clear(&intake.lock);
}
