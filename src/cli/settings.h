/* Reads cidash.ini. */
#pragma once

#include "model/settings.h"

/* With no `path` it reads ./cidash.ini, if there is one. An unknown key is an error. */
Settings *settings_load(const char *path, GError **error);

/* The same for text, where `name` is for messages. */
Settings *settings_parse(const char *name, const char *text, GError **error);

void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)
