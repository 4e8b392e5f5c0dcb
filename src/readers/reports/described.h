/* Reports in JSON and XML whose formats are described as data: those in formats/, and a project's
 * own. docs/formats.md has the keys. */
#pragma once

#include "readers/formats/description.h"
#include "readers/reader.h"

typedef struct ReportFormat ReportFormat;

/* Fails with the line and the cause of a mistake. Nothing is borrowed from the description. */
ReportFormat *report_format_new(const Description *description, GError **error);
void report_format_free(ReportFormat *format);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReportFormat, report_format_free)

typedef enum { DESCRIBED_BY_PROJECT, DESCRIBED_BY_CIDASH } DescribedBy;

/* The reader of the first such format that the input is in, or NULL. */
const Reader *described_reader_find(Input *input, DescribedBy author);
