/* Where a job's results came from. All text belongs to the history, and any thread may ask. */
#pragma once

#include "model/history.h"

/* The results of one report, or of one runner within a log. */
typedef struct {
    const char *format; /* as in ResultSet */
    const char *path;   /* of its file */
    const TestList *list;
} JobReport;

/* A new array of JobReport: reports before consoles, and then by path. */
GArray *history_read_reports(const History *history, const Job *job);

/* The file of the test at this position of the job's TestList, or NULL. */
const char *history_read_test_file(const History *history, const Job *job, guint position);
