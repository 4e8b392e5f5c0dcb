#include "findings/failures/model.h"

#include <string.h>

enum { STATES = HEALTH_COUNT, LEARNING_ROUNDS = 2, FORECAST_EXECUTIONS = 3 };

typedef double Chances[STATES];

/* How often a test fails in each state. A healthy one has a rate of its own. */
static const Chances FAILURE_RATES = {0, 0.13, 0.5, 1, 1};

/* What is believed of a project before its history says anything. */
static const Model TYPICAL = {
    .start = {{0.9779, 0.02, 0.001, 0.001, 0.0001}, {0.7, 0.15, 0.03, 0.06, 0.06}},
    .move = {{0.9902, 0.0017, 0.0001, 0.0077, 0.0003},
             {0.02, 0.956, 0.004, 0.019, 0.001},
             {0.02, 0.08, 0.85, 0.048, 0.002},
             {0.21, 0.075, 0.015, 0.7, 0},
             {0.028, 0.01, 0.002, 0, 0.96}},
    .healthy_rate = 0.005,
    .same_cause = {0.8, 0.4},
};

/* Each belief weighs as much as this many observations. */
static const Chances MOVE_WEIGHTS = {100, 30, 20, 50, 50};
static const double START_WEIGHTS[] = {60, 10}, RATE_WEIGHT = 500, CAUSE_WEIGHT = 10;
static const double OWN_RATE_WEIGHT = 50; /* of the project's healthy rate, against a test's own */

/* What the courses are expected to hold, if the model is right. */
typedef struct {
    Chances start[2], move[STATES];
    double healthy_failures, causes[2][2];
} ExpectedCounts;

/* The model as it applies to one course: its moves, for each CauseChange. */
typedef struct {
    Chances rates, start, move[CAUSE_OTHER + 1][STATES];
} Chain;

static gboolean is_onset(int from, int to)
{
    return from < HEALTH_BROKEN && to >= HEALTH_BROKEN;
}

static Chain chain_for(const Model *model, const Course *course)
{
    Chain chain;
    memcpy(chain.rates, FAILURE_RATES, sizeof(Chances));
    chain.rates[HEALTH_GOOD] = (course->lone_failures + OWN_RATE_WEIGHT * model->healthy_rate) /
                               (course->executions + OWN_RATE_WEIGHT);
    for (int from = 0; from < STATES; from++) {
        chain.start[from] = model->start[course->is_newcomer][from];
        for (int to = 0; to < STATES; to++) {
            double move = model->move[from][to] * (is_onset(from, to) ? course->onset_share : 1);
            double same = model->same_cause[is_onset(from, to)];
            chain.move[CAUSE_UNKNOWN][from][to] = move;
            chain.move[CAUSE_SAME][from][to] = move * same;
            chain.move[CAUSE_OTHER][from][to] = move * (1 - same);
        }
    }
    return chain;
}

static double power(double base, guint exponent)
{
    double result = 1;
    for (; exponent; exponent /= 2, base *= base)
        result *= exponent % 2 ? base : 1;
    return result;
}

/* How likely each state makes the showing. A hundred cells say as much as any more could, and more
 * would take the figures out of a double's range. */
static void weigh(const Chain *chain, const Showing *showing, Chances weights)
{
    for (int state = 0; state < STATES; state++) {
        double pass = (1 - chain->rates[state]) * (1 - showing->noise);
        weights[state] =
            power(1 - pass, MIN(showing->failures, 100)) * power(pass, MIN(showing->passes, 100));
    }
}

/* Sets, for each showing, how likely each state is given the course up to there. */
static void go_forward(const Chain *chain, const Course *course, Chances *beliefs)
{
    for (guint i = 0; i < course->count; i++) {
        const Chances *move = chain->move[course->showings[i].cause];
        double *belief = beliefs[i], sum = 0;
        weigh(chain, &course->showings[i], belief);
        for (int to = 0; to < STATES; to++) {
            double arriving = i ? 0 : chain->start[to];
            for (int from = 0; i && from < STATES; from++)
                arriving += beliefs[i - 1][from] * move[from][to];
            sum += belief[to] *= arriving;
        }
        for (int state = 0; state < STATES; state++)
            belief[state] /= sum;
    }
}

static void count_moves(ExpectedCounts *tally, const Showing *showing, Chances moves[STATES],
                        double sum)
{
    for (int from = 0; from < STATES; from++) {
        for (int to = 0; to < STATES; to++) {
            tally->move[from][to] += moves[from][to] / sum;
            if (showing->cause != CAUSE_UNKNOWN)
                tally->causes[is_onset(from, to)][showing->cause == CAUSE_SAME] +=
                    moves[from][to] / sum;
        }
    }
}

/* Revises each belief in the light of what came later. Adds to `tally`, unless that is NULL. */
static void go_backward(const Chain *chain, const Course *course, Chances *beliefs,
                        ExpectedCounts *tally)
{
    Chances later = {1, 1, 1, 1, 1};
    for (guint i = course->count; i-- > 1;) {
        const Showing *showing = &course->showings[i];
        Chances weights, moves[STATES], earlier = {0};
        weigh(chain, showing, weights);
        double sum = 0;
        for (int from = 0; from < STATES; from++) {
            for (int to = 0; to < STATES; to++) {
                double onward = chain->move[showing->cause][from][to] * weights[to] * later[to];
                earlier[from] += onward;
                moves[from][to] = beliefs[i - 1][from] * onward;
            }
            sum += beliefs[i - 1][from] * earlier[from];
        }
        for (int state = 0; state < STATES; state++) {
            later[state] = earlier[state] / sum;
            beliefs[i - 1][state] *= later[state];
        }
        if (tally)
            count_moves(tally, showing, moves, sum);
    }
}

static Chances *infer(const Model *model, const Course *course, ExpectedCounts *tally)
{
    Chain chain = chain_for(model, course);
    Chances *beliefs = g_new(Chances, course->count);
    go_forward(&chain, course, beliefs);
    go_backward(&chain, course, beliefs, tally);
    for (guint i = 0; tally && i < course->count; i++) {
        const Showing *showing = &course->showings[i];
        double rate = chain.rates[HEALTH_GOOD], own = rate / (rate + (1 - rate) * showing->noise);
        tally->healthy_failures += beliefs[i][HEALTH_GOOD] * showing->failures * own;
    }
    for (int state = 0; tally && course->count && state < STATES; state++)
        tally->start[course->is_newcomer][state] += beliefs[0][state];
    return beliefs;
}

/* Sets `shares` to those of the counts, with `weight` more observations that are like `typical`. */
static void blend(Chances shares, const Chances counts, const Chances typical, double weight)
{
    double sum = weight;
    for (int state = 0; state < STATES; state++)
        sum += counts[state];
    for (int state = 0; state < STATES; state++)
        shares[state] = (counts[state] + weight * typical[state]) / sum;
}

/* This is expectation-maximisation, stopped early since more rounds forecast no better. */
Model model_learn(const Course *courses, guint count, double clean_courses, double clean_showings)
{
    Model model = TYPICAL;
    for (int round = 0; round < LEARNING_ROUNDS; round++) {
        ExpectedCounts tally = {.start = {{clean_courses}}, .move = {{clean_showings}}};
        for (guint i = 0; i < count; i++)
            g_free(infer(&model, &courses[i], &tally));
        for (int kind = 0; kind < 2; kind++)
            blend(model.start[kind], tally.start[kind], TYPICAL.start[kind], START_WEIGHTS[kind]);
        double healthy = RATE_WEIGHT;
        for (int state = 0; state < STATES; state++) {
            blend(model.move[state], tally.move[state], TYPICAL.move[state], MOVE_WEIGHTS[state]);
            healthy += tally.move[state][HEALTH_GOOD];
        }
        model.healthy_rate =
            (tally.healthy_failures + RATE_WEIGHT * TYPICAL.healthy_rate) / healthy;
        for (int onset = 0; onset < 2; onset++)
            model.same_cause[onset] =
                (tally.causes[onset][1] + CAUSE_WEIGHT * TYPICAL.same_cause[onset]) /
                (tally.causes[onset][0] + tally.causes[onset][1] + CAUSE_WEIGHT);
    }
    return model;
}

void model_find_broken(const Model *model, const Course *course, double *chances)
{
    g_autofree Chances *beliefs = infer(model, course, NULL);
    for (guint i = 0; i < course->count; i++)
        chances[i] = beliefs[i][HEALTH_BROKEN] + beliefs[i][HEALTH_LONG_BROKEN];
}

double model_forecast(const Model *model, const Course *course)
{
    Chain chain = chain_for(model, course);
    g_autofree Chances *beliefs = g_new(Chances, course->count + 1);
    go_forward(&chain, course, beliefs);
    Chances now;
    memcpy(now, course->count ? beliefs[course->count - 1] : chain.start, sizeof now);
    double chance = 0;
    for (int i = 0; i < FORECAST_EXECUTIONS; i++) {
        Chances next = {0};
        chance = 0;
        for (int to = 0; to < STATES; to++) {
            for (int from = 0; from < STATES; from++)
                next[to] += now[from] * model->move[from][to] * chain.rates[to];
            chance += next[to];
        }
        memcpy(now, next, sizeof now);
    }
    return chance;
}
