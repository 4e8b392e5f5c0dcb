/* Tools that run programs side by side put a prefix on each line of their output. */
#pragma once

#include "base/span.h"

/* "ok 1" for Docker's "#12 3.456 ok 1". A NUL must follow the line. */
Span without_wrapper(Span line);
