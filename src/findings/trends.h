/* Computes the findings about durations, disabled tests and cost. */
#pragma once

#include "model/findings.h"
#include "model/settings.h"
#include "model/trends.h"

/* `findings` must outlive the result. */
Trends *trends_compute(const Findings *findings, const Settings *settings);
void trends_free(Trends *trends);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trends, trends_free)
