#pragma once

/* For sorting numbers of any type: -1, 0 or 1. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
