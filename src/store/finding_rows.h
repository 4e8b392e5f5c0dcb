/* Describes the tables of findings, whose rows are only ever written. Each has a list of columns:
 *
 *     #define outage_COLUMNS(X) X(INTEGER, job_id) X(KEYWORD, kind)
 *     FINDING_TABLE(outage);
 *     ...
 *     FINDING_INSERT(store, outage, .job_id = job->id, .kind = "runner_lost");
 */
#pragma once

#include "base/dates.h"
#include "model/findings.h"
#include "store/rows.h"

/* The C type of each FieldType. */
typedef const char *Column_KEYWORD;
typedef gint64 Column_INTEGER, Column_COUNT;
typedef double Column_NUMBER;

#define FINDING_MEMBER(type, name) Column_##type name;
#define FINDING_FIELD(type, name) {#name, FIELD_##type, offsetof(Row, name)},

/* Declares the row's struct, and a function that gives its RowType. */
#define FINDING_TABLE(table) \
    typedef struct { \
        table##_COLUMNS(FINDING_MEMBER) \
    } table##_Row; \
    static const RowType *table##_type(void) \
    { \
        typedef table##_Row Row; \
        static const Field fields[] = {table##_COLUMNS(FINDING_FIELD){0}}; \
        static const RowType type = {#table, "", sizeof(Row), fields}; \
        return &type; \
    } \
    struct table##_Declared

/* The text of findings comes from the history, and so is clean already. */
#define FINDING_INSERT(store, table, ...) \
    rows_insert(store, table##_type(), &(table##_Row){__VA_ARGS__}, NULL, 0, 0)

/* The value of a column that holds a moment. It lives as long as `date`. */
static inline const char *finding_date(const DateText *date)
{
    return *date->text ? date->text : NULL;
}
