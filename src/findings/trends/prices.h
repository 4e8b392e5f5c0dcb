/* What a job's runner is, and what a minute on it costs. */
#pragma once

#include "model/settings.h"
#include "model/trends.h"

typedef enum { SYSTEM_LINUX, SYSTEM_WINDOWS, SYSTEM_MACOS, SYSTEM_UNKNOWN, SYSTEM_COUNT } System;

typedef struct {
    System system;
    double price; /* per minute; NAN if unknown */
} Machine;

/* Remembers the runners that it has looked up. */
typedef struct PriceList PriceList;

PriceList *price_list_new(const Settings *settings);
void price_list_free(PriceList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PriceList, price_list_free)

Machine price_list_find(PriceList *list, const Job *job);

/* Adds a job that ran for `seconds`, at `price` a minute. */
void spend_add(Spend *spend, double seconds, double price);

/* NULL for SYSTEM_UNKNOWN. */
const char *system_name(System system);

/* The seconds after which GitHub stops a job on the machine that it asked for; NAN unless that is
 * one of GitHub's own. */
double runner_time_limit(const Job *job);
