/* Nightly mails, which come one for each configuration and name neither their run nor its matrix.
 */
#pragma once

#include "placing/claim.h"

#define MAIL_WORKFLOW "Nightly mail"
#define MAIL_FAMILY "Nightly"

/* Sorts `mails`, which are dated Claim, and sets each one's place in `nights` to its night's key.
 */
void mail_find_nights(GPtrArray *mails, guint64 *nights);

/* `environments` has, for each job of a run, its mail's EnvironmentEntry or NULL. Returns the same
 * for AxisValue: the axes are the keys in which the mails differ. */
GPtrArray *mail_find_axes(const GPtrArray *environments);
