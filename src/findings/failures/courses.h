/* Turns a subject's executions into the courses that the model takes. */
#pragma once

#include "findings/failures/model.h"
#include "findings/failures/subjects.h"

typedef struct {
    const BranchEvidence *evidence;
    guint *blips; /* by Job.index: tests that fail there, and not in the job before or after */
    GPtrArray *members; /* Trail: those of the course at hand */
    GArray *showings;   /* Showing: that course */
    GArray *moments;    /* Moment, in step with those */
} CourseMaker;

CourseMaker course_maker_new(const BranchEvidence *evidence);
void course_maker_clear(CourseMaker *maker);

/* The course of `members`, which are some of `trails`, or of one of them. It leaves out executions
 * that are known to be broken, and is valid until the next one is made. */
Course course_of_members(CourseMaker *maker, const Subject *subject, const Trails *trails);
Course course_of_trail(CourseMaker *maker, const Subject *subject, const Trails *trails,
                       Trail *trail);
