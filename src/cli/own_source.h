/* The program's own source, as a .tar.gz that action/pack_source.py makes. cidash has no published
 * address, so this is how it reaches a CI service's machines. */
#pragma once

#include "base/embedded.h"

extern const EmbeddedFile own_source;
