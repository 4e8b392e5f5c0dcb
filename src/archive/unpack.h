/* Opens a file and all containers inside it. Nothing is ever written to disk. */
#pragma once

#include "archive/walk.h"
#include "base/long_text.h"

/* A file that is no container, or a container itself once its members have been given. */
typedef struct {
    char *path;
    char *bytes; /* with a NUL after them; NULL where there is nothing to read */
    gsize length;
    const char *format; /* of a container */
    SourceStatus status;
    char *message;   /* why the status is not SOURCE_OK */
    LongText *whole; /* if the text is so long that `bytes` are only its start */
} Piece;

/* Takes the piece's memory. */
typedef void (*PieceReceiver)(Piece piece, gboolean is_member, gpointer data);

void unpack_file(const FoundFile *file, PieceReceiver receive, gpointer data);

void piece_clear(Piece *piece);
