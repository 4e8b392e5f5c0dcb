/* What a value looks like by itself, whatever stands before it. */
#pragma once

#include "base/pattern.h"

/* It stands where a secret could, and is none: "$TOKEN", "***", "true", "expired". */
gboolean looks_harmless(Span value);

/* It has a word that sentences have, and passphrases seldom: "must be longer", "unbound variable".
 */
gboolean looks_like_prose(Span words);

/* Small letters and digits, parted as in "app-2" and "config1.yaml". */
gboolean looks_like_name(Span value);

/* It is no plain word, call or path: "hunter2", "pa$$word". */
gboolean looks_like_password(Span value);

/* It looks like a password, and not like a name. */
gboolean looks_chosen(Span value);

/* It is unlike any identifier, so it is a secret even where other words could stand: "S3cr3t!x". */
gboolean looks_random(Span value);

/* A machine made it up, so that no other text has it by chance: "x7Kp2Qm9Lw3z". */
gboolean looks_generated(Span value);

/* The same, in both cases of letters, unlike a digest, and with few words, unlike a name in code.
 */
gboolean looks_like_token(Span value);
