/* Fills the table of figures.sql. */
#pragma once

#include "model/figures.h"
#include "store/store.h"

void store_save_figures(Store *store, const FigureSet *set);
