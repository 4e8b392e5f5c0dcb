/* Decodes one file's bytes and hands them to the reader that knows them. */
#pragma once

#include "archive/unpack.h"
#include "model/document.h"
#include "model/settings.h"

/* Sets the format, status and message of `source`; the message belongs to the document.
 * The piece's bytes may be overwritten. */
void interpret_piece(Piece *piece, const Settings *settings, Source *source, Document *document);
