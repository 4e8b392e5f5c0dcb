/* The few figures by which a project's CI is judged from outside, by week and by month. */
#pragma once

#include "model/settings.h"
#include "model/triage.h"

/* Fills the triage's `weeks` and `months`, for the periods of the trends' calendar. */
void health_measure(const Findings *findings, const Settings *settings, Triage *triage);
