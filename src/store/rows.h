/* Stores and loads the model's structs by their fields. */
#pragma once

#include "model/account.h"
#include "model/fields.h"
#include "model/history.h"
#include "model/redact.h"
#include "placing/merge.h"
#include "store/sql.h"

typedef struct RowType {
    const char *table;
    const char *keys; /* none, or two columns before the fields, each followed by a comma */
    gsize size;
    const Field *fields;
    /* A struct within this one that is stored in a table of its own, where rows that follow one
     * another share it if they can. The column TABLE_id refers to it. */
    const struct RowType *inner;
    gsize inner_offset;
    const char *select_inner; /* by id */
} RowType;

typedef struct {
    gint64 key, last_key, id;
    gint64 lineage, fingerprint, workflow_id, batch;
    const char *label, *status_reason, *gap;
    Status stated_status;
    gboolean jobs_listed;
    Holds holds;
    RunFacts facts;
    RunClues clues;
} RunRow;

typedef struct {
    Job job;
    gint64 run_key, cell_id;
} JobRow;

extern const RowType source_rows;       /* Source */
extern const RowType sighting_rows;     /* Sighting */
extern const RowType claim_rows;        /* Claim */
extern const RowType follower_rows;     /* Claim, without its run */
extern const RowType pull_request_rows; /* PullRequest */
extern const RowType remark_rows;       /* Remark */
extern const RowType run_rows, job_rows, set_rows;
extern const RowType annotation_rows, diagnostic_rows, variable_rows, excerpt_rows, noise_rows,
    attachment_rows, axis_rows;

/* The arrays of a Record, and where each is stored. The last entry has no type. */
typedef struct {
    const RowType *type;
    gsize offset;
    Holds holds;
    const char *select; /* by record; for labels, by list */
    const char *delete; /* by record */

    /* Where `type` describes only labels, and this member of the struct is their figure. */
    gsize figure;
    const char *figures_table, *insert_figures, *select_figures;
} Detail;
enum { DETAIL_STEPS, DETAIL_METRICS };
extern const Detail record_details[];

/* Has strings and labels read again, after SQL changed them. Text that was handed out stays. */
void rows_forget_texts(Store *store);

gboolean rows_equal(const RowType *type, const void *row, const void *other);

/* Cleans all text with `redactor`, unless that is NULL. Returns the new row's id. */
gint64 rows_insert(Store *store, const RowType *type, const void *row, const Redactor *redactor,
                   gint64 first_key, gint64 second_key);

/* Runs "SELECT <the fields> FROM <from>", where `from` is a literal with at most one parameter.
 * The text of the rows goes to `text`, or lives as long as the store. */
GArray *rows_select(Store *store, const RowType *type, const char *from, gint64 parameter,
                    GStringChunk *text);

/* The same, one row at a time. */
typedef struct {
    Store *store;
    const RowType *type;
    sqlite3_stmt *statement;
    GStringChunk *text;
    gsize strings; /* a bit for each column that holds a STRING_ID */
    gboolean skips_links;
} RowReader;

RowReader rows_start(Store *store, const RowType *type, const char *from, gint64 parameter,
                     GStringChunk *text);

/* Overwrites all of `row`. Returns FALSE at the end, and leaves `row` as it is. */
gboolean rows_next(const RowReader *reader, void *row);

/* All rows that are left. */
GArray *rows_collect(const RowReader *reader);
