/* Notes the versions that compilers and toolchains announce, as a job's environment. */
#pragma once

#include "model/document.h"

void tool_versions_line(Document *document, Record *record, const char *text, gsize length);
