/* Tells a cancellation from a failure by the service's wording, wherever that turns up. */
#pragma once

#include "model/facts.h"

typedef enum {
    SERVICE_GITHUB,
    SERVICE_AZURE,
    SERVICE_GITLAB,
    SERVICE_JENKINS,
    SERVICE_TRAVIS,
    SERVICE_BUILDKITE,
} Service;

/* Whether `message` says that the job was stopped from outside. If so, `job` gets the status
 * cancelled or timed_out, with the reason or the time limit where the message gives one. A message
 * that gives no reason never replaces one that did. */
gboolean cancellation_read(Service service, const char *message, JobFacts *job);
