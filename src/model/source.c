#include "model/source.h"

const char *const source_status_names[] = {"ok", "partial", "skipped", "error", "pruned", NULL};
