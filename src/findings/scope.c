#include "findings/scope.h"

#include "base/text.h"

/* An axis counts for a flake if chance would confine it that well less often than this. Several
 * axes give chance several tries. */
#define CHANCE_LIMIT 0.01
#define CHANCE_LIMIT_OF_ONLY_AXIS 0.05

enum { MAX_AXES = 16 };

/* Stands for the job's family, so that jobs outside a matrix can be told apart too. */
static const char FAMILY_AXIS[] = "job";

/* The values of one axis that hold all hits. */
typedef struct {
    const char *axis;
    const char *values[SCOPE_MAX_VALUES];
    guint count;
    double strength; /* 0 if the axis says nothing */
} Restriction;

/* Equal texts are mostly one string, and others mostly differ at once. */
static inline gboolean is_same(const char *a, const char *b)
{
    return a == b || (*a == *b && strcmp(a, b) == 0);
}

static const char *value_of(const Series *series, const char *axis)
{
    if (axis == FAMILY_AXIS)
        return series->family && *series->family ? series->family : series->name;
    for (guint i = 0; i < series->axis_count; i++)
        if (is_same(series->axes[i].axis, axis))
            return series->axes[i].value;
    return NULL;
}

static gboolean restriction_has(const Restriction *restriction, const char *value)
{
    for (guint i = 0; value && i < restriction->count; i++)
        if (is_same(restriction->values[i], value))
            return TRUE;
    return FALSE;
}

gboolean scope_holds(const Scope *scope, const Series *series)
{
    for (guint i = 0; i < scope->count;) {
        const char *axis = scope->values[i].axis, *value = value_of(series, axis);
        gboolean found = FALSE;
        for (; i < scope->count && scope->values[i].axis == axis; i++)
            found |= value && is_same(scope->values[i].value, value);
        if (!found)
            return FALSE;
    }
    return TRUE;
}

static gboolean collect_values(Restriction *restriction, const ScopeCell *cells, guint count,
                               guint room)
{
    for (guint i = 0; i < count; i++) {
        if (!cells[i].hits)
            continue;
        const char *value = value_of(cells[i].series, restriction->axis);
        if (restriction_has(restriction, value))
            continue;
        if (!value || restriction->count == room)
            return FALSE;
        restriction->values[restriction->count++] = value;
    }
    return TRUE;
}

static Restriction try_axis(const char *axis, guint room, const ScopeCell *cells, guint count,
                            ScopeKind kind)
{
    Restriction restriction = {.axis = axis};
    if (!collect_values(&restriction, cells, count, room))
        return restriction;
    double hits = 0, inside = 0, outside = 0;
    guint most_axes = 0;
    for (guint i = 0; i < count; i++) {
        most_axes = MAX(most_axes, cells[i].series->axis_count);
        gboolean is_inside =
            cells[i].hits || restriction_has(&restriction, value_of(cells[i].series, axis));
        *(is_inside ? &inside : &outside) += cells[i].trials;
        hits += cells[i].hits;
    }
    if (outside == 0)
        return restriction;
    if (kind == SCOPE_CERTAIN) {
        restriction.strength = outside;
        return restriction;
    }
    /* The values were chosen because they hold the hits, so the first hit on each proves nothing.
     */
    double surprise = (hits - restriction.count) * log((inside + outside) / inside);
    double limit = most_axes > 1 ? CHANCE_LIMIT : CHANCE_LIMIT_OF_ONLY_AXIS;
    restriction.strength = surprise > -log(limit) ? surprise : 0;
    return restriction;
}

static int compare_values(const void *a, const void *b)
{
    return text_compare_naturally(*(const char *const *)a, *(const char *const *)b);
}

static void scope_add(Scope *scope, Restriction *restriction)
{
    qsort(restriction->values, restriction->count, sizeof(char *), compare_values);
    for (guint i = 0; i < restriction->count; i++)
        scope->values[scope->count++] = (AxisValue){restriction->axis, restriction->values[i]};
}

/* Drops the cells outside the restriction, and returns how many are left. */
static guint narrow(Scope *scope, const Restriction *restriction, ScopeCell *cells, guint count)
{
    guint kept = 0;
    for (guint i = 0; i < count; i++) {
        if (cells[i].hits ||
            restriction_has(restriction, value_of(cells[i].series, restriction->axis)))
            cells[kept++] = cells[i];
        else
            scope->trials_outside += cells[i].trials;
    }
    return kept;
}

static gboolean is_better(const Restriction *a, const Restriction *b)
{
    return a->strength > b->strength || (a->strength == b->strength && a->count < b->count);
}

/* Takes the most telling axis again and again. Leaves in `cells` those that are inside. */
static guint choose_axes(Scope *scope, const Series *sample, ScopeCell *cells, guint count,
                         ScopeKind kind)
{
    Restriction chosen[MAX_AXES + 1];
    guint axis_count = MIN(sample->axis_count, MAX_AXES) + 1, room = SCOPE_MAX_VALUES;
    memset(chosen, 0, axis_count * sizeof *chosen);
    for (;;) {
        Restriction best = {0};
        guint best_axis = 0;
        for (guint i = 0; i < axis_count; i++) {
            if (chosen[i].count)
                continue;
            const char *axis = i + 1 < axis_count ? sample->axes[i].axis : FAMILY_AXIS;
            Restriction restriction = try_axis(axis, room, cells, count, kind);
            if (is_better(&restriction, &best)) {
                best = restriction;
                best_axis = i;
            }
        }
        if (best.strength == 0)
            break;
        chosen[best_axis] = best;
        room -= best.count;
        count = narrow(scope, &best, cells, count);
    }
    for (guint i = 0; i < axis_count; i++)
        scope_add(scope, &chosen[i]);
    return count;
}

Scope scope_find(const ScopeCell *cells, guint count, ScopeKind kind)
{
    Scope scope = {0};
    g_autofree ScopeCell *inside = g_new(ScopeCell, count);
    guint kept = 0, without_hits = 0;
    const Series *sample = NULL; /* an axis that holds all hits is an axis of any cell with one */
    for (guint i = 0; i < count; i++) {
        if (!cells[i].trials)
            continue;
        inside[kept++] = cells[i];
        without_hits += !cells[i].hits;
        sample = !sample && cells[i].hits ? cells[i].series : sample;
    }
    if (sample && without_hits)
        kept = choose_axes(&scope, sample, inside, kept, kind);
    for (guint i = 0; i < kept; i++) {
        scope.hits += inside[i].hits;
        scope.trials += inside[i].trials;
    }
    return scope;
}

/* "14" or "true" means nothing without its axis. */
static gboolean needs_axis(const AxisValue *value)
{
    static const char *const switches[] = {"true", "false", "on", "off", "yes", "no", "none"};
    if (value->axis == FAMILY_AXIS)
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(switches); i++)
        if (g_ascii_strcasecmp(value->value, switches[i]) == 0)
            return TRUE;
    return value->value[strspn(value->value, "0123456789./")] == '\0';
}

char *scope_text(const Scope *scope)
{
    if (!scope->count)
        return NULL;
    GString *text = g_string_new(NULL);
    guint axes = 0;
    for (guint i = 0; i < scope->count; i++) {
        const AxisValue *value = &scope->values[i];
        if (i && value->axis == value[-1].axis) {
            g_string_append(text, " or ");
        } else {
            g_string_append(text, axes == 0 ? "" : axes == 1 ? " with " : " and ");
            if (needs_axis(value))
                g_string_append_printf(text, "%s ", value->axis);
            axes++;
        }
        g_string_append(text, value->value);
    }
    return g_string_free(text, FALSE);
}

char *scope_where(const Scope *scope)
{
    g_autofree char *values = scope_text(scope);
    if (scope->hits == scope->trials)
        return g_steal_pointer(&values);
    return g_strdup_printf("%u of %u jobs%s%s", scope->hits, scope->trials, values ? " on " : "",
                           values ? values : "");
}
