/* Which commit broke it, or made it slower? */
#pragma once

#include "model/triage.h"

/* Fills the triage's `inquiries`, from the ranges that the history keeps. */
void suspects_find(const Findings *findings, Triage *triage);

void inquiry_free(gpointer data);
