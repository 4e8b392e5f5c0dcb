/* Lets SQL use what C defines, so that neither repeats the other:
 *
 *   $SOURCE_PRUNED           the value of an enumerator
 *   $STATUS_NAME(column)     the word for each value of an enumeration
 *   $TEXT(column)            the text of a STRING_ID
 *   $LINK(url, service_id)   the whole address that a STRING_ID shortens
 *   $FIGURE                  the figure of a row that joins figures and their labels
 */
#pragma once

/* A new string. Whatever is no macro stays as it is. */
char *macros_expand(const char *sql);
