#include <math.h>

#include "findings/changes/detector.h"

enum { RUNS = 80, TRIALS = 200 };
static const ChangeRules NO_FLOOR = {0};

typedef double Shape(guint run, GRand *dice);

static GArray *find(Shape *shape, double noise, guint32 seed, ChangeRules rules)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    double values[RUNS];
    for (guint run = 0; run < RUNS; run++) {
        double radius = sqrt(-2 * log(1 - g_rand_double(dice)));
        double normal = radius * cos(2 * G_PI * g_rand_double(dice));
        values[run] = shape(run, dice) * exp(noise * normal);
    }
    return changes_find(values, RUNS, rules);
}

static void assert_change(const GArray *changes, guint index, ChangeShape shape, guint at,
                          double before, double after)
{
    const Change *change = &g_array_index(changes, Change, index);
    g_assert_cmpint(change->shape, ==, shape);
    g_assert_cmpfloat_with_epsilon(change->at, at, shape == CHANGE_STEP ? 0.5 : 4);
    g_assert_cmpfloat_with_epsilon(change->before, before, fabs(before) / 20 + 1e-9);
    g_assert_cmpfloat_with_epsilon(change->after, after, fabs(after) / 20 + 1e-9);
}

static double spikes(G_GNUC_UNUSED guint run, GRand *dice)
{
    return g_rand_double(dice) < 0.05 ? 30 : 10;
}

static double two_machines(G_GNUC_UNUSED guint run, GRand *dice)
{
    return g_rand_double(dice) < 0.4 ? 15 : 10;
}

static double partly_mended(guint run, GRand *dice)
{
    return (run < 35 ? 0.7 : run < 55 ? 2.7 : 2.0) * (run % 10 == 0 ? spikes(run, dice) : 10);
}

static double late_ramp(guint run, G_GNUC_UNUSED GRand *dice)
{
    return run < 40 ? 10 : 10 + (run - 39) / 4.0;
}

static double step_then_ramp(guint run, GRand *dice)
{
    return run < 15 ? 5 : late_ramp(run, dice);
}

static double small_step(guint run, G_GNUC_UNUSED GRand *dice)
{
    return run < 50 ? 400000 : 404000;
}

static double small_stairs(guint run, G_GNUC_UNUSED GRand *dice)
{
    return 100 * pow(1.08, floor(run / 20.0));
}

static double through_zero(guint run, G_GNUC_UNUSED GRand *dice)
{
    return run < 30 ? -4 : run < 60 ? 0 : 3;
}

static void test_noise_is_flat(void)
{
    guint reported = 0;
    for (guint32 seed = 0; seed < TRIALS; seed++) {
        g_autoptr(GArray) changes = find(seed % 2 ? spikes : two_machines, 0.03, seed, NO_FLOOR);
        reported += changes != NULL;
    }
    g_assert_cmpuint(reported, <=, 1);
}

static void test_steps(void)
{
    g_autoptr(GArray) changes = find(partly_mended, 0.03, 1, NO_FLOOR);
    g_assert_cmpuint(changes->len, ==, 2);
    assert_change(changes, 0, CHANGE_STEP, 35, 7, 27);
    assert_change(changes, 1, CHANGE_STEP, 55, 27, 20);
}

static void test_ramp(void)
{
    g_autoptr(GArray) changes = find(late_ramp, 0.03, 1, NO_FLOOR);
    g_assert_cmpuint(changes->len, ==, 1);
    assert_change(changes, 0, CHANGE_RAMP, 40, 10, 20);
    g_assert_cmpuint(g_array_index(changes, Change, 0).until, >=, RUNS - 6);
}

static void test_step_then_ramp(void)
{
    g_autoptr(GArray) changes = find(step_then_ramp, 0.03, 1, NO_FLOOR);
    g_assert_cmpuint(changes->len, ==, 2);
    assert_change(changes, 0, CHANGE_STEP, 15, 5, 10);
    assert_change(changes, 1, CHANGE_RAMP, 40, 10, 20);
}

static void test_floors(void)
{
    g_autoptr(GArray) exact = find(small_step, 0, 1, NO_FLOOR);
    g_assert_cmpuint(exact->len, ==, 1);
    assert_change(exact, 0, CHANGE_STEP, 50, 400000, 404000);
    g_assert_null(find(small_step, 0, 1, (ChangeRules){.ratio = 1.15}));
    g_assert_null(find(small_step, 0, 1, (ChangeRules){.amount = 5000}));
}

static void test_small_steps_add_up(void)
{
    g_autoptr(GArray) changes = find(small_stairs, 0.005, 1, (ChangeRules){.ratio = 1.15});
    g_assert_cmpuint(changes->len, ==, 1);
    assert_change(changes, 0, CHANGE_RAMP, 20, 100, 126);
}

static void test_values_without_a_logarithm(void)
{
    g_autoptr(GArray) changes = find(through_zero, 0, 1, NO_FLOOR);
    g_assert_cmpuint(changes->len, ==, 2);
    assert_change(changes, 0, CHANGE_STEP, 30, -4, 0);
    assert_change(changes, 1, CHANGE_STEP, 60, 0, 3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/changes/noise-is-flat", test_noise_is_flat);
    g_test_add_func("/changes/steps", test_steps);
    g_test_add_func("/changes/ramp", test_ramp);
    g_test_add_func("/changes/step-then-ramp", test_step_then_ramp);
    g_test_add_func("/changes/floors", test_floors);
    g_test_add_func("/changes/small-steps-add-up", test_small_steps_add_up);
    g_test_add_func("/changes/values-without-a-logarithm", test_values_without_a_logarithm);
    return g_test_run();
}
