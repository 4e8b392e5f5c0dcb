/* Where the minutes go, how many are wasted, and which jobs the runs wait for. */
#include "findings/trends/context.h"
#include "findings/trends/prices.h"
#include "findings/trends/quantile.h"

enum { NOT_WASTED = WASTE_KINDS };
static const double CANCEL_SECONDS =
    120; /* by which a run's end may precede its successor's start */
static const double TRIVIAL_SHARE = 0.05; /* of a run's longest job: a gate or a notification */

/* A Cost that is being summed. */
typedef struct {
    Cost cost;
    GArray *queues; /* double */
} CostSum;

static CostSum tally_new(void)
{
    Spend none = {.price = NAN};
    CostSum tally = {{none, none}, g_array_new(FALSE, FALSE, sizeof(double))};
    for (guint i = 0; i < WASTE_KINDS; i++)
        tally.cost.waste[i] = none;
    return tally;
}

static void tally_add(CostSum *tally, const Job *job, guint waste, double price)
{
    if (job->facts.queued >= 0)
        g_array_append_val(tally->queues, job->facts.queued);
    if (!(job->facts.duration >= 0))
        return;
    spend_add(&tally->cost.total, job->facts.duration, price);
    if (waste != NOT_WASTED) {
        spend_add(&tally->cost.wasted, job->facts.duration, price);
        spend_add(&tally->cost.waste[waste], job->facts.duration, price);
    }
}

/* Where anything has a price, no waste costs nothing rather than an unknown amount. */
static Cost tally_finish(CostSum *tally)
{
    g_autoptr(GArray) queues = tally->queues;
    Cost cost = tally->cost;
    for (guint i = 0; i <= WASTE_KINDS; i++) {
        Spend *spend = i < WASTE_KINDS ? &cost.waste[i] : &cost.wasted;
        if (!spend->jobs && !isnan(cost.total.price))
            spend->price = 0;
    }
    cost.queue_count = queues->len;
    cost.queue_median = quantile_of(queues, 0.5);
    cost.queue_p90 = quantile_of(queues, 0.9);
    return cost;
}

/* Only a run's annotations state why it was cancelled. Without them, it was superseded if the next
 * run of its branch began before it ended. Returns a set of Run. */
static GHashTable *find_superseded(const Workflow *workflow)
{
    GHashTable *superseded = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) latest = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < workflow->runs->len; i++) {
        Run *run = workflow->runs->pdata[i];
        if (!run->facts.branch || run != run->first_attempt)
            continue;
        Run *last = g_hash_table_lookup(latest, run->facts.branch);
        if (last && last->facts.status == STATUS_CANCELLED &&
            last->facts.pull_request == run->facts.pull_request &&
            run->facts.started_at <= last->facts.started_at + last->facts.duration + CANCEL_SECONDS)
            g_hash_table_add(superseded, last);
        g_hash_table_insert(latest, (gpointer)run->facts.branch, run);
    }
    return superseded;
}

static guint find_waste(const Series *series, guint position, GHashTable *superseded)
{
    const Job *job = series->jobs->pdata[position];
    Status status = job->facts.status;
    if (job->facts.cancel_reason == CANCEL_SUPERSEDED ||
        (status == STATUS_CANCELLED && job->facts.cancel_reason == CANCEL_NONE &&
         g_hash_table_contains(superseded, job->run)))
        return WASTE_SUPERSEDED;
    guint waste =
        status == STATUS_CANCELLED || status == STATUS_TIMED_OUT ? WASTE_CANCELLED : NOT_WASTED;
    for (guint i = position + 1; i < series->jobs->len; i++) {
        const Job *later = series->jobs->pdata[i];
        if (later->run->first_attempt != job->run->first_attempt)
            break;
        if (status_is_failure(status) && later->facts.status == STATUS_SUCCESS)
            return WASTE_FLAKE;
        if (later->facts.status != STATUS_SKIPPED)
            waste = WASTE_RERUN;
    }
    return waste;
}

typedef struct {
    const TrendContext *context;
    PriceList *prices;
    CostSum project;
    CostSum systems[SYSTEM_COUNT];
} Books;

static void add_series(Books *books, const Series *series, GHashTable *superseded,
                       CostSum *workflow)
{
    CostSum own = tally_new();
    for (guint i = 0; i < series->jobs->len; i++) {
        const Job *job = series->jobs->pdata[i];
        if (!job->run->in_window || job->facts.status == STATUS_SKIPPED)
            continue;
        Machine runner = price_list_find(books->prices, job);
        guint waste = find_waste(series, i, superseded);
        CostSum *tallies[] = {&own, workflow, &books->project, &books->systems[runner.system]};
        for (gsize t = 0; t < G_N_ELEMENTS(tallies); t++)
            tally_add(tallies[t], job, waste, runner.price);
    }
    trends_figures(books->context->trends, series)->cost = tally_finish(&own);
}

/* `waits` has an array of double for each series of the workflow. */
static void add_wait(const Trends *trends, const Run *run, const GPtrArray *waits)
{
    double longest = 0;
    for (guint i = 0; i < run->jobs->len; i++) {
        const Job *job = run->jobs->pdata[i];
        if (job->facts.status == STATUS_RUNNING)
            return;
        longest = fmax(longest, job->facts.duration);
    }
    g_autoptr(GPtrArray) timed = g_ptr_array_new();
    const Job *last = NULL;
    double last_end = -INFINITY, end_before = -INFINITY;
    for (guint i = 0; i < run->jobs->len; i++) {
        const Job *job = run->jobs->pdata[i];
        double end = job->facts.started_at + job->facts.duration;
        if (isnan(end) || job->facts.duration <= TRIVIAL_SHARE * longest)
            continue;
        g_ptr_array_add(timed, job->series);
        end_before = MAX(end_before, MIN(end, last_end));
        last = end > last_end ? job : last;
        last_end = MAX(last_end, end);
    }
    if (!last || timed->len < 2)
        return;
    for (guint i = 0; i < timed->len; i++)
        trends_figures(trends, timed->pdata[i])->runs_shared++;
    double wait = last_end - end_before;
    g_array_append_val(waits->pdata[series_position(last->series)], wait);
}

static void add_waits(const Trends *trends, const Workflow *workflow)
{
    g_autoptr(GPtrArray) waits = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < workflow->series->len; i++)
        g_ptr_array_add(waits, g_array_new(FALSE, FALSE, sizeof(double)));
    for (guint i = 0; i < workflow->runs->len; i++) {
        const Run *run = workflow->runs->pdata[i];
        if (run->in_window && run->facts.status != STATUS_CANCELLED)
            add_wait(trends, run, waits);
    }
    for (guint i = 0; i < workflow->series->len; i++) {
        SeriesFigures *figures = trends_figures(trends, workflow->series->pdata[i]);
        GArray *own = waits->pdata[i];
        figures->runs_last = own->len;
        figures->wait_median = quantile_of(own, 0.5);
    }
}

static WorkflowCost add_workflow(Books *books, const Workflow *workflow)
{
    g_autoptr(GHashTable) superseded = find_superseded(workflow);
    CostSum tally = tally_new();
    for (guint i = 0; i < workflow->series->len; i++)
        add_series(books, workflow->series->pdata[i], superseded, &tally);
    add_waits(books->context->trends, workflow);
    WorkflowCost cost = {workflow, 0, tally_finish(&tally)};
    for (guint i = 0; i < workflow->runs->len; i++) {
        const Run *run = workflow->runs->pdata[i];
        cost.runs += run->in_window && run == run->first_attempt;
    }
    return cost;
}

static int compare_workflows(gconstpointer a, gconstpointer b)
{
    return ORDER(((const WorkflowCost *)b)->cost.total.seconds,
                 ((const WorkflowCost *)a)->cost.total.seconds);
}

static int compare_systems(gconstpointer a, gconstpointer b)
{
    return ORDER(((const SystemCost *)b)->cost.total.seconds,
                 ((const SystemCost *)a)->cost.total.seconds);
}

void trends_add_cost(const TrendContext *context)
{
    const Project *project = context->project;
    g_autoptr(PriceList) prices = price_list_new(context->settings);
    Books books = {context, prices, tally_new()};
    for (System system = 0; system < SYSTEM_COUNT; system++)
        books.systems[system] = tally_new();

    ProjectCost cost = {project, .workflows = g_array_new(FALSE, FALSE, sizeof(WorkflowCost)),
                        .systems = g_array_new(FALSE, FALSE, sizeof(SystemCost))};
    for (guint i = 0; i < project->workflows->len; i++) {
        WorkflowCost own = add_workflow(&books, project->workflows->pdata[i]);
        if (own.cost.total.jobs)
            g_array_append_val(cost.workflows, own);
    }
    for (System system = 0; system < SYSTEM_COUNT; system++) {
        SystemCost own = {system_name(system), tally_finish(&books.systems[system])};
        if (own.cost.total.jobs)
            g_array_append_val(cost.systems, own);
    }
    cost.cost = tally_finish(&books.project);
    g_array_sort(cost.workflows, compare_workflows);
    g_array_sort(cost.systems, compare_systems);
    g_array_append_val(context->trends->costs, cost);
}
