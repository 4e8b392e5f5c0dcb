#include "findings/failures/lessons.h"

#include "base/hash.h"

/* The model learns from about this many showings, of evenly spread subjects. */
enum { LESSON_SHOWINGS = 60000 };

/* The courses from which one model learns, and the size of the history that they are part of. */
typedef struct {
    GArray *courses;      /* Course, which own their showings */
    GHashTable *patterns; /* hash_failures of each of those */
    double lanes, executions, lanes_read, executions_read;
    guint subjects, subjects_read, showings;
} Lesson;

static guint64 hash_failures(const Trail *trail)
{
    guint64 hash = 0;
    for (guint i = 0; i < trail->count; i++) {
        const Execution *execution = &trail->executions[i];
        const FailureGroup *cause = execution->failed ? failure_cause(execution->failure) : NULL;
        if (execution->failed)
            hash = hash_number(hash_number(hash, execution->moment), cause ? cause->id : 0);
    }
    return hash;
}

/* A hundred tests that fail in the same runs for the same cause teach no more than one. */
static void add_to_lesson(CourseMaker *maker, Lesson *lesson, const Subject *subject)
{
    g_autoptr(GArray) all = subject_read(maker->evidence, subject);
    for (guint i = 0; i < all->len; i++) {
        const Trails *trails = &g_array_index(all, Trails, i);
        for (guint k = 0; k < trails->lanes->lanes->len; k++) {
            if (!trails->trails[k].failures)
                continue;
            Course course = course_of_trail(maker, subject, trails, &trails->trails[k]);
            lesson->lanes_read++;
            lesson->executions_read += course.count;
            if (!g_hash_table_add(lesson->patterns,
                                  GSIZE_TO_POINTER(hash_failures(&trails->trails[k]))))
                continue;
            course.showings = g_memdup2(course.showings, course.count * sizeof(Showing));
            course.onset_share = 1;
            g_array_append_val(lesson->courses, course);
            lesson->showings += course.count;
        }
    }
    lesson->subjects_read++;
}

static void measure_lane(Lesson *lesson, const Lane *lane, LaneKind kind)
{
    double most = 0;
    for (guint turn = lane->first_turn_in_window; lane->is_history && turn < lane->turns->len;
         turn++) {
        Turn jobs = lane_turn(lane, turn);
        double count = kind == LANES_OF_JOBS;
        for (guint i = 0; kind == LANES_OF_TESTS && i < jobs.count; i++)
            count += (double)(jobs.jobs[i]->tests.passed + jobs.jobs[i]->tests.failed);
        lesson->executions += count;
        most = MAX(most, count);
    }
    lesson->lanes += most;
}

Model lessons_learn(CourseMaker *maker, const GPtrArray *subjects, LaneKind kind)
{
    const BranchEvidence *evidence = maker->evidence;
    g_autoptr(GArray) courses = g_array_new(FALSE, FALSE, sizeof(Course));
    g_autoptr(GHashTable) patterns = g_hash_table_new(NULL, NULL);
    Lesson lesson = {courses, patterns};
    g_autoptr(GPtrArray) lanes =
        timeline_list_lanes(evidence->failures->timeline, evidence->branch, kind);
    for (guint i = 0; i < lanes->len; i++)
        measure_lane(&lesson, lanes->pdata[i], kind);
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *subject = subjects->pdata[i];
        if ((subject->test == NO_TEST) != (kind == LANES_OF_JOBS))
            continue;
        lesson.subjects++;
        if (lesson.showings < LESSON_SHOWINGS * (0.5 + 0.5 * i / subjects->len))
            add_to_lesson(maker, &lesson, subject);
    }
    double share = lesson.subjects ? (double)lesson.subjects_read / lesson.subjects : 1;
    double clean_courses = MAX(lesson.lanes * share - lesson.lanes_read, 0);
    Model model =
        model_learn((Course *)courses->data, courses->len, clean_courses,
                    MAX(lesson.executions * share - lesson.executions_read - clean_courses, 0));
    for (guint i = 0; i < courses->len; i++)
        g_free((gpointer)g_array_index(courses, Course, i).showings);
    return model;
}
