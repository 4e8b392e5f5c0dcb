/* Reports in JSON and XML whose formats are described as data: those in formats/, and a project's
 * own. docs/formats.md has the keys. */
#pragma once

#include "readers/formats/description.h"
#include "readers/reader.h"

typedef struct ReportFormat ReportFormat;

/* Fails with the line and the cause of a mistake. Nothing is borrowed from the description. */
ReportFormat *described_compile(const Description *description, GError **error);
void report_format_free(ReportFormat *format);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReportFormat, report_format_free)

/* Each gives the reader of the first format that the input is in, or NULL. `formats` holds a
 * project's own, and may be NULL. */
const Reader *described_find_own(Input *input, const GPtrArray *formats);
const Reader *described_find_built_in(Input *input);
