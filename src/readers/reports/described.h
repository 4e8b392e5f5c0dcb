/* Reports in JSON and XML whose formats are described as data: those in formats/, and a project's
 * own. docs/own-formats.md has the keys. */
#pragma once

#include "readers/formats/description.h"
#include "readers/reader.h"

typedef struct ReportFormat ReportFormat;

/* Fails with the line and the cause of a mistake. Nothing is borrowed from the description. */
ReportFormat *report_format_new(const Description *description, GError **error);
void report_format_free(ReportFormat *format);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReportFormat, report_format_free)

/* The reader of the first described format that the input is in, or NULL. A project's own formats
 * are tried first. */
const Reader *described_reader_find(Input *input);
