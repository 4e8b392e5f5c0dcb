/* What a test is called, for runners whose console output and reports must agree on it. */
#pragma once

#include "model/document.h"

/* The name of the result that stands for a suite which failed outside its tests. */
#define OUTSIDE_ANY_TEST "(outside any test)"

/* Text of the document. Either part is NULL where it would be empty. */
typedef struct {
    const char *suite;
    const char *name;
} Identity;

/* "SYCL :: ESIMD/histogram.cpp" is the test "ESIMD/histogram.cpp" of the suite "SYCL". */
Identity identity_lit(Document *document, const char *text, gsize length);

/* lit's JUnit has the class "SYCL.ESIMD" for that folder, and "SYCL.SYCL" for none. NULL unless the
 * class lies in `suite`. */
const char *identity_lit_path(Document *document, const char *suite, const char *class,
                              const char *file);

/* Bazel's label "//pkg:name" is the suite, and the path "pkg/name" the name, which is all that the
 * JUnit of a target has. This gives the label of a path. */
const char *identity_bazel_label(Document *document, const char *path);

/* As in Meson's JUnit, the name is whole and the suite is the project within it: "demo" for both
 * "demo:core / parse" and "core - demo:parse". */
Identity identity_meson(Document *document, const char *text, gsize length);
