/* Details that are the same in most runs but for one figure each, such as steps with their
 * durations. Records share their labels, and each keeps its figures in a form that SQL can read.
 *
 * The blob has its version, a width, and that many bytes for each figure. A figure is a decimal of
 * up to ten digits: one byte for its exponent, then its zigzag mantissa in base 127, lowest digit
 * first. Each byte is one more than its digit, which makes it a character. */
#pragma once

#include "store/rows.h"

void figures_insert(Store *store, const Detail *detail, const Redactor *redactor, gint64 record_id,
                    const GArray *rows);

/* Appends the record's details to `rows`. Their text lives as long as the store. */
void figures_read(Store *store, const Detail *detail, gint64 record_id, GArray *rows);

/* Appends the SQL that reads the figure at `position` of the blob `packed`. */
void figures_append_sql(GString *sql);
