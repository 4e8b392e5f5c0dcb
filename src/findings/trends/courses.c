#include "findings/trends/courses.h"

#include "base/hash.h"
#include "findings/trends/tracks.h"

static void clear_cell_course(gpointer cell)
{
    g_ptr_array_unref(((CellCourse *)cell)->shifts);
}

static void clear_course(gpointer course)
{
    g_array_unref(((TimingCourse *)course)->cells);
}

/* Orders shifts by what they are of, and then by cell. Jobs come before their steps. */
static int compare_subjects(const CellShift *a, const CellShift *b)
{
    const TimingChange *one = a->change, *other = b->change;
    int order = ORDER(one->kind, other->kind);
    order = order ? order : ORDER(one->test, other->test);
    order = order ? order : ORDER(a->cell->index, b->cell->index);
    return order ? order : g_strcmp0(one->name, other->name);
}

static int compare_shifts(gconstpointer a, gconstpointer b)
{
    const CellShift *one = *(const CellShift *const *)a, *other = *(const CellShift *const *)b;
    int order = compare_subjects(one, other);
    return order ? order : ORDER(one->first_after->run->index, other->first_after->run->index);
}

static GPtrArray *list_current_shifts(GArray *changes)
{
    GPtrArray *shifts = g_ptr_array_new();
    for (guint i = 0; i < changes->len; i++) {
        const TimingChange *change = &g_array_index(changes, TimingChange, i);
        for (guint k = 0; k < change->cells->len; k++) {
            CellShift *shift = &g_array_index(change->cells, CellShift, k);
            shift->change = change;
            if (shift->is_current)
                g_ptr_array_add(shifts, shift);
        }
    }
    g_ptr_array_sort(shifts, compare_shifts);
    return shifts;
}

/* Its `main` is NULL if the cell ends about where it began. */
static CellCourse follow(const CellShift *const *shifts, guint count)
{
    CellCourse course = {shifts[0]->before, shifts[count - 1]->after};
    if (!change_matters(course.before, course.after, timing_rules(shifts[0]->change->kind)))
        return course;
    double largest = 0;
    for (guint i = 0; i < count; i++) {
        double share = (shifts[i]->after - shifts[i]->before) / (course.after - course.before);
        if (share > largest) {
            largest = share;
            course.main = shifts[i];
        }
    }
    return course;
}

/* Cells with equal ids are one finding: those of a test, those of a step in one family of jobs, or
 * a workflow's jobs, that shifted in one run. The start of a drift is an estimate that moves, and
 * the queues of a workflow are too noisy to agree on a run, so these have no run in their ids. */
static gint64 course_id(const CellCourse *cell)
{
    const TimingChange *change = cell->main->change;
    const Series *series = cell->main->cell;
    TimingKind kind = change->kind;
    guint64 hash =
        hash_number(kind, kind == TIMING_TEST ? change->project->id : series->workflow->id);
    hash = hash_number(hash, cell->after > cell->before);
    if (kind == TIMING_TEST || kind == TIMING_STEP)
        hash = hash_text(hash_text(hash, change->suite), change->name);
    if (kind == TIMING_STEP || (kind == TIMING_JOB && change->is_drift))
        hash = hash_text(hash, series->family);
    if (kind != TIMING_QUEUE && !change->is_drift)
        hash = hash_number(hash, change->first_after->run->first_attempt->id);
    return hash_to_id(hash);
}

static gpointer step_key(const Series *cell, const char *step)
{
    return GSIZE_TO_POINTER(hash_text(cell->index, step));
}

/* Whether a job's course already names this step as its cause. */
static gboolean is_told(GHashTable *causes, const TimingChange *change)
{
    for (guint i = 0; change->kind == TIMING_STEP && i < change->cells->len; i++)
        if (g_hash_table_contains(
                causes, step_key(g_array_index(change->cells, CellShift, i).cell, change->name)))
            return TRUE;
    return FALSE;
}

static int compare_cells(gconstpointer a, gconstpointer b)
{
    const CellCourse *one = a, *other = b;
    return ORDER(fabs(other->after - other->before), fabs(one->after - one->before));
}

static int compare_courses(gconstpointer a, gconstpointer b)
{
    return compare_cells(course_leader(a), course_leader(b));
}

/* `findings` leads from a course's id to its cells. */
static void add_cell(GArray *courses, GHashTable *findings, const CellCourse *cell)
{
    gint64 id = course_id(cell);
    TimingCourse course = {g_hash_table_lookup(findings, GSIZE_TO_POINTER(id)), id};
    if (!course.cells) {
        course.cells = g_array_new(FALSE, FALSE, sizeof(CellCourse));
        g_array_set_clear_func(course.cells, clear_cell_course);
        g_hash_table_insert(findings, GSIZE_TO_POINTER(id), course.cells);
        g_array_append_val(courses, course);
    }
    g_array_append_vals(course.cells, cell, 1);
}

GArray *courses_find(GArray *changes)
{
    g_autoptr(GPtrArray) list = list_current_shifts(changes);
    g_autoptr(GHashTable) findings = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) causes = g_hash_table_new(NULL, NULL);
    GArray *courses = g_array_new(FALSE, FALSE, sizeof(TimingCourse));
    g_array_set_clear_func(courses, clear_course);
    const CellShift *const *shifts = (const CellShift *const *)list->pdata;
    for (guint first = 0, next = 0; first < list->len; first = next) {
        while (next < list->len && compare_subjects(shifts[first], shifts[next]) == 0)
            next++;
        CellCourse cell = follow(shifts + first, next - first);
        if (!cell.main || is_told(causes, cell.main->change))
            continue;
        cell.shifts = g_ptr_array_sized_new(next - first);
        for (guint i = first; i < next; i++) {
            g_ptr_array_add(cell.shifts, (gpointer)shifts[i]);
            if (shifts[i]->change->cause.step)
                g_hash_table_add(causes, step_key(shifts[i]->cell, shifts[i]->change->cause.step));
        }
        add_cell(courses, findings, &cell);
    }
    for (guint i = 0; i < courses->len; i++)
        g_array_sort(g_array_index(courses, TimingCourse, i).cells, compare_cells);
    g_array_sort(courses, compare_courses);
    return courses;
}
