/* Works in four stages. The series is cut generously into level stretches. Each cut that chance
 * explains is taken back. Where cuts lead the same way, a ramp is compared with the steps. Last,
 * what is too small to matter is dropped, unless it adds up to a ramp. */
#include "findings/changes/detector.h"

#include <math.h>

#include "findings/changes/ramp.h"
#include "findings/changes/stretches.h"
#include "findings/trends/quantile.h"

static const double CUT_SCORE = 3.5;   /* standard errors that make a cut worth keeping for now */
static const double CHANGE_SCORE = 5;  /* and that make a change */
static const double STRAY_ODDS = 1000; /* against a stretch being strays that came in a row */
static const double STEP_COST = 18;    /* the misfit, in variances, that a step must take away */
static const double RAMP_COST = 22;

/* A change must be CHANGE_SIZE deviations large. However little a machine jitters from run to run,
 * its level wanders, so a change of less than WANDER must be SMALL_CHANGE_SIZE deviations large. */
static const double CHANGE_SIZE = 2, SMALL_CHANGE_SIZE = 6, WANDER = 0.01;

/* In a history of thousands of runs, a dozen are a moment: a ramp that brief is a step, and so
 * brief a stay on another level is a spike. This is a moment's share of the series. */
static const double MOMENT = 1.0 / 350;

enum { SHORTEST_RAMP = 6, MAX_DEPTH = 24 };

/* The values on the scale where noise is even, which is usually that of their logarithms. Until
 * the very end, the levels of a Change are on this scale too. */
typedef struct {
    double *values;
    guint count;
    ChangeRules rules;
    double unit; /* what the values were divided by, or 0 if they are logarithms */
    double noise;
} Measurements;

static Measurements samples_of(const double *values, guint count, ChangeRules rules)
{
    Measurements samples = {g_new(double, count), count, rules};
    samples.rules.min_runs = MAX(rules.min_runs, 3);
    double least = INFINITY, largest = 0;
    for (guint i = 0; i < count; i++) {
        least = MIN(least, values[i]);
        largest = MAX(largest, fabs(values[i]));
    }
    if (least < 0 || least + rules.grain <= 0)
        samples.unit = largest > 0 ? largest : 1;
    for (guint i = 0; i < count; i++)
        samples.values[i] = samples.unit ? values[i] / samples.unit : log(values[i] + rules.grain);
    /* Noise far below what matters is not worth resolving, and an exact figure has none at all. */
    double finest = MAX(rules.ratio > 1 && !samples.unit ? log(rules.ratio) / 16 : 0, 1e-9);
    samples.noise = MAX(stretches_noise(samples.values, count), finest);
    return samples;
}

static double unscaled(const Measurements *samples, double level)
{
    return samples->unit ? level * samples->unit : MAX(exp(level) - samples->rules.grain, 0);
}

static Change unscaled_change(const Measurements *samples, Change change)
{
    if (samples->unit)
        change.noise /= MAX(MAX(fabs(change.before), fabs(change.after)), change.noise);
    change.before = unscaled(samples, change.before);
    change.after = unscaled(samples, change.after);
    return change;
}

static double rise_of(const Change *change)
{
    return change->after - change->before;
}

static Change measure(const Measurements *samples, guint start, guint at, guint end)
{
    /* These turn a median deviation, and a median's error, into those of a normal distribution. */
    static const double DEVIATION_SCALE = 1.4826, MEDIAN_ERROR = 1.2533;
    g_autofree double *work = g_memdup2(samples->values + start, (end - start) * sizeof *work);
    Change step = {CHANGE_STEP, at, at, at - start, end - at};
    step.before = quantile(work, step.count_before, 0.5);
    step.after = quantile(work + step.count_before, step.count_after, 0.5);
    for (guint i = start; i < end; i++)
        work[i - start] = fabs(samples->values[i] - (i < at ? step.before : step.after));
    step.noise = MAX(DEVIATION_SCALE * quantile(work, end - start, 0.5), samples->noise);
    step.score = fabs(rise_of(&step)) / (MEDIAN_ERROR * step.noise) /
                 sqrt(1.0 / step.count_before + 1.0 / step.count_after);
    return step;
}

/* Taking back the cuts that chance explains */

/* Moves a cut to where most values lie nearer their own side's level. A value far from both levels
 * is a spike, and has little say. */
static guint settle(const Measurements *samples, const Change *step)
{
    static const double SPIKE_LIKELIHOOD = 0.01;
    double reach = MAX(step->noise, fabs(rise_of(step)) / 4);
    double cost = 0, best = INFINITY;
    guint best_at = step->at;
    for (guint at = step->at - step->count_before + 1; at < step->at + step->count_after; at++) {
        double to_before = (samples->values[at - 1] - step->before) / reach;
        double to_after = (samples->values[at - 1] - step->after) / reach;
        cost += log((SPIKE_LIKELIHOOD + exp(-to_after * to_after / 2)) /
                    (SPIKE_LIKELIHOOD + exp(-to_before * to_before / 2)));
        if (cost < best) {
            best = cost;
            best_at = at;
        }
    }
    return best_at;
}

static guint count_nearer(const double *values, guint count, double level, double other)
{
    guint nearer = 0;
    for (guint i = 0; i < count; i++)
        nearer += fabs(values[i] - level) < fabs(values[i] - other);
    return nearer;
}

/* Where a pool has fast and slow machines, a few slow ones in a row prove nothing. The shorter side
 * must keep to its level more than the strays of the longer side explain. Returns the logarithm of
 * the odds by which it does, less that of the number of places where it might have happened. */
static double surprise(const Measurements *samples, const Change *step)
{
    const double *after = samples->values + step->at, *before = after - step->count_before;
    double kept_before = count_nearer(before, step->count_before, step->before, step->after);
    double kept_after = count_nearer(after, step->count_after, step->after, step->before);
    gboolean before_is_shorter = step->count_before < step->count_after;
    double shorter = MIN(step->count_before, step->count_after);
    double longer = MAX(step->count_before, step->count_after);
    double kept = (before_is_shorter ? kept_before : kept_after) / shorter;
    /* A side that shows no stray may only have been lucky, so half a stray is added. */
    double strays = (longer - (before_is_shorter ? kept_after : kept_before) + 0.5) / (longer + 1);
    if (round(kept * shorter) < samples->rules.min_runs || kept <= strays)
        return -INFINITY;
    double each =
        kept * log(kept / strays) + (kept < 1 ? (1 - kept) * log((1 - kept) / (1 - strays)) : 0);
    return shorter * each - log(samples->count);
}

/* Settles and measures each cut, and takes back those that fail. Of two such neighbours only the
 * weaker goes, since the other may hold once it is gone. Returns whether all held. */
static gboolean review_cuts(const Measurements *samples, GArray *bounds, GArray *steps)
{
    guint *bound = (guint *)bounds->data, count = bounds->len - 2;
    g_autofree double *strength = g_new(double, count);
    g_array_set_size(steps, count);
    for (guint i = 0; i < count; i++) {
        Change *step = &g_array_index(steps, Change, i);
        *step = measure(samples, bound[i], bound[i + 1], bound[i + 2]);
        bound[i + 1] = settle(samples, step);
        if (bound[i + 1] != step->at)
            *step = measure(samples, bound[i], bound[i + 1], bound[i + 2]);
        gboolean holds = step->score >= CUT_SCORE && surprise(samples, step) >= log(STRAY_ODDS);
        strength[i] = holds ? INFINITY : step->score;
    }
    guint kept = 0;
    for (guint i = 0; i < count; i++)
        if (isinf(strength[i]) || (i > 0 && strength[i - 1] < strength[i]) ||
            (i + 1 < count && strength[i + 1] < strength[i]))
            bound[++kept] = bound[i + 1];
    bound[kept + 1] = bound[count + 1];
    g_array_set_size(bounds, kept + 2);
    return kept == count;
}

/* Steps or a ramp */

/* Neighbouring steps that all lead the same way. */
typedef struct {
    const Change *steps;
    guint count;
    const double *calm; /* all the values, with the spikes of this part replaced */
    double variance;
    double moment; /* in values */
} Flight;

static guint flight_start(Flight flight)
{
    return flight.steps->at - flight.steps->count_before;
}

static guint flight_end(Flight flight)
{
    return flight.steps[flight.count - 1].at + flight.steps[flight.count - 1].count_after;
}

static double squares_about_mean(const double *values, guint start, guint end)
{
    double mean = 0, squares = 0;
    for (guint i = start; i < end; i++)
        mean += values[i] / (end - start);
    for (guint i = start; i < end; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return squares;
}

/* Least squares cannot bear spikes, so they are replaced by their stretch's level. A value between
 * that level and a neighbouring one stays, because it may be part of a slope. */
static void calm_spikes(const Measurements *samples, Flight flight, double *calm)
{
    for (guint i = 0; i <= flight.count; i++) {
        gboolean is_first = i == 0, is_last = i == flight.count;
        const Change *into = &flight.steps[i - !is_first], *out = &flight.steps[i - is_last];
        double level = is_first ? out->before : into->after, reach = 3 * into->noise;
        double previous = is_first ? level : (into->before + level) / 2;
        double next = is_last ? level : (out->after + level) / 2;
        guint end = is_last ? flight_end(flight) : out->at;
        for (guint at = is_first ? flight_start(flight) : into->at; at < end; at++) {
            double value = samples->values[at];
            gboolean is_spike =
                value < MIN(previous, next) - reach || value > MAX(previous, next) + reach;
            calm[at] = is_spike ? level : value;
        }
    }
}

/* Slow machines that lie between two levels were not replaced, and they must count as noise here.
 * Otherwise a few of them in a row would pass for the start of a slope. */
static double jitter_variance(Flight flight)
{
    guint start = flight_start(flight), end = flight_end(flight), step = 0;
    double squares = 0;
    for (guint at = start + 1; at < end; at++) {
        if (step < flight.count && flight.steps[step].at == at)
            step++;
        else
            squares += pow(flight.calm[at] - flight.calm[at - 1], 2);
    }
    return squares / 2 / (end - start - 1 - flight.count);
}

/* The step whose nearest values differ most. Among equals the middle one halves the work. */
static guint sharpest_step(Flight flight)
{
    guint sharpest = 0;
    double best = -1;
    for (guint i = 0; i < flight.count; i++) {
        const double *at = flight.calm + flight.steps[i].at;
        double jump = fabs(at[0] + at[1] + at[2] - at[-1] - at[-2] - at[-3]);
        jump *= 1 + 0.2 * MIN(i, flight.count - 1 - i) / flight.count;
        if (jump > best) {
            best = jump;
            sharpest = i;
        }
    }
    return sharpest;
}

static Change change_of_ramp(Ramp ramp, guint start, guint end, double noise)
{
    /* The slope's values tell about a third as much of each level as values on the level do. */
    double slope = (ramp.to - ramp.from) / 6.0;
    Change change = {CHANGE_RAMP,   ramp.from + 1, ramp.to,    ramp.from + 1 - start,
                     end - ramp.to, ramp.before,   ramp.after, noise};
    change.score = fabs(rise_of(&change)) / noise /
                   sqrt(1 / (change.count_before + slope) + 1 / (change.count_after + slope));
    return change;
}

/* Where a step borders on a ramp, its level on that side is the ramp's. */
static void meet_ramps(GArray *changes, guint first, guint index)
{
    Change *step = &g_array_index(changes, Change, index);
    double score_per_rise = step->score / fabs(rise_of(step));
    if (index > first && step[-1].shape == CHANGE_RAMP)
        step->before = step[-1].after;
    if (index + 1 < changes->len && step[1].shape == CHANGE_RAMP)
        step->after = step[1].before;
    step->score = score_per_rise * fabs(rise_of(step));
}

/* Explains the values from `start` to `end` either as one ramp, or as the sharpest step with
 * whatever best explains each side of it. Appends the changes and returns their cost, which is the
 * misfit in variances and a price for each change. */
static double explain(Flight flight, guint start, guint end, guint depth, GArray *changes)
{
    if (!flight.count)
        return squares_about_mean(flight.calm, start, end) / flight.variance;
    guint first = changes->len;
    guint sharpest = depth < MAX_DEPTH ? sharpest_step(flight) : flight.count / 2;
    const Change *step = &flight.steps[sharpest];
    Flight left = flight, right = flight;
    left.count = sharpest;
    right.steps = step + 1;
    right.count = flight.count - sharpest - 1;
    double cost = STEP_COST + explain(left, start, step->at, depth + 1, changes);
    guint index = changes->len;
    g_array_append_vals(changes, step, 1);
    cost += explain(right, step->at, end, depth + 1, changes);

    Ramp ramp = ramp_fit(flight.calm, start, end, SHORTEST_RAMP);
    double ramp_cost = RAMP_COST + ramp.squares / flight.variance;
    if (cost <= ramp_cost || ramp.to - ramp.from < flight.moment) {
        meet_ramps(changes, first, index);
        return cost;
    }
    g_array_set_size(changes, first + 1);
    g_array_index(changes, Change, first) = change_of_ramp(ramp, start, end, sqrt(flight.variance));
    return ramp_cost;
}

static GArray *choose_shapes(const Measurements *samples, const Change *steps, guint count)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(Change));
    g_autofree double *calm = g_new(double, samples->count);
    for (guint first = 0, next = 0; first < count; first = next) {
        while (next < count && (rise_of(&steps[next]) > 0) == (rise_of(&steps[first]) > 0))
            next++;
        Flight flight = {steps + first, next - first, calm, .moment = MOMENT * samples->count};
        guint start = flight_start(flight), end = flight_end(flight);
        calm_spikes(samples, flight, calm);
        flight.variance = MAX(jitter_variance(flight), samples->noise * samples->noise);
        explain(flight, start, end, 0, changes);
    }
    return changes;
}

/* What is worth reporting */

gboolean change_matters(double before, double after, ChangeRules rules)
{
    double low = MIN(fabs(before), fabs(after)), high = MAX(fabs(before), fabs(after));
    return before != after && fabs(after - before) >= rules.amount &&
           (before * after < 0 || high >= low * rules.ratio);
}

static gboolean stands_alone(const Measurements *samples, const Change *change)
{
    double least = CLAMP(WANDER, CHANGE_SIZE * change->noise, SMALL_CHANGE_SIZE * change->noise);
    return change->score >= CHANGE_SCORE && fabs(rise_of(change)) >= least &&
           change_matters(unscaled(samples, change->before), unscaled(samples, change->after),
                          samples->rules);
}

/* The bend of a slope is easily taken for a small step, so beside a ramp a step must be larger. */
static gboolean is_firm_step(const Change *change, const Change *neighbour)
{
    gboolean on_slope =
        neighbour->shape == CHANGE_RAMP && (rise_of(change) > 0) == (rise_of(neighbour) > 0);
    return change->shape == CHANGE_STEP &&
           (!on_slope || fabs(rise_of(change)) >= 2 * CHANGE_SIZE * change->noise);
}

/* A slope that bends is fitted in pieces, and steps that are each too small may add up. */
static gboolean continues(const Measurements *samples, const Change *last, const Change *next)
{
    gboolean last_stands = stands_alone(samples, last), next_stands = stands_alone(samples, next);
    if ((last_stands && is_firm_step(last, next)) || (next_stands && is_firm_step(next, last)))
        return FALSE;
    gboolean is_close =
        next->at <= last->until + (last->until - last->at) + (next->until - next->at);
    if ((rise_of(last) > 0) != (rise_of(next) > 0))
        return is_close && last_stands && !next_stands;
    return is_close || (!last_stands && !next_stands);
}

static void join_slopes(const Measurements *samples, GArray *changes)
{
    Change *all = (Change *)changes->data;
    guint kept = 0;
    for (guint i = 0; i < changes->len; i++) {
        Change *last = kept ? &all[kept - 1] : NULL;
        if (last && continues(samples, last, &all[i])) {
            last->shape = CHANGE_RAMP;
            last->until = all[i].until;
            last->count_after = all[i].count_after;
            last->after = all[i].after;
            last->score = hypot(last->score, all[i].score);
        } else {
            all[kept++] = all[i];
        }
    }
    g_array_set_size(changes, kept);
}

/* If `back` returns to a level that was left a moment ago, the place among `changes` of the change
 * that left it. Otherwise `count`. */
static guint find_departure(const Measurements *samples, const Change *changes, guint count,
                            const Change *back)
{
    for (guint i = count; i-- > 0 && back->at - changes[i].until < MOMENT * samples->count;) {
        double height = MIN(fabs(rise_of(&changes[i])), fabs(rise_of(back)));
        if (fabs(back->after - changes[i].before) < height / 4)
            return i;
    }
    return count;
}

static void keep_lasting(const Measurements *samples, GArray *changes)
{
    Change *all = (Change *)changes->data;
    guint kept = 0;
    for (guint i = 0; i < changes->len; i++) {
        guint departure = find_departure(samples, all, kept, &all[i]);
        if (departure < kept)
            kept = departure;
        else if (stands_alone(samples, &all[i]))
            all[kept++] = all[i];
    }
    g_array_set_size(changes, kept);
}

/* A stretch between a rise and a fall was offered to both, so their ramps may overlap. */
static void separate(Change *last, Change *next)
{
    if (last->until >= next->at) {
        if (last->shape == CHANGE_RAMP)
            last->until = MAX(last->at, next->at - 1);
        next->at = MAX(next->at, MIN(last->until + 1, next->until));
    }
    guint between = MAX(next->at, last->until + 1) - last->until;
    last->count_after = MIN(last->count_after, between);
    next->count_before = MIN(next->count_before, between);
}

/* Most series of durations never come near the floor, and this shows it in one pass. A running
 * median of three follows every level that lasts. */
static gboolean may_matter(const double *values, guint count, ChangeRules rules)
{
    double lowest = INFINITY, highest = -INFINITY;
    for (guint i = 2; i < count; i++) {
        double low = MIN(values[i - 2], values[i - 1]), high = MAX(values[i - 2], values[i - 1]);
        double median = CLAMP(values[i], low, high);
        lowest = MIN(lowest, median);
        highest = MAX(highest, median);
    }
    return change_matters(lowest, highest, rules);
}

GArray *changes_find(const double *values, guint count, ChangeRules rules)
{
    if (count < 2 * MAX(rules.min_runs, 3) || !may_matter(values, count, rules))
        return NULL;
    Measurements samples = samples_of(values, count, rules);
    g_autofree double *scaled = samples.values;
    g_autoptr(GArray) bounds = stretches_find(scaled, count, samples.noise);
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Change));
    while (!review_cuts(&samples, bounds, steps))
        continue;
    if (!steps->len)
        return NULL;

    g_autoptr(GArray) changes = choose_shapes(&samples, (Change *)steps->data, steps->len);
    join_slopes(&samples, changes);
    keep_lasting(&samples, changes);
    Change *all = (Change *)changes->data;
    for (guint i = 0; i < changes->len; i++) {
        all[i] = unscaled_change(&samples, all[i]);
        if (i > 0)
            separate(&all[i - 1], &all[i]);
    }
    return changes->len ? g_steal_pointer(&changes) : NULL;
}

Change change_measure(const double *values, guint start, guint at, guint end, ChangeRules rules)
{
    Measurements samples = samples_of(values + start, end - start, rules);
    Change step = unscaled_change(&samples, measure(&samples, 0, at - start, end - start));
    step.at = step.until = at;
    g_free(samples.values);
    return step;
}
