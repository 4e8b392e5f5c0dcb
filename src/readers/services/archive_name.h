/* The names in a log archive of GitHub Actions or Azure Pipelines: "N_JOB.txt", "JOB/N_STEP.txt"
 * and "JOB/system.txt". */
#pragma once

#include "readers/reader.h"

typedef struct {
    const char *name; /* of the job or the step; NULL for system.txt */
    gint64 number;
    const char *folder; /* NULL at the top of an archive */
} ArchiveName;

gboolean archive_name_fits(const Input *input);

/* All unknown where the name does not fit. */
ArchiveName archive_name_of(const Input *input, Document *document);
