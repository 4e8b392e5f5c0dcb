/* Redaction: whatever surrounds a secret, it is hidden, and the result is final. */
#include "model/redact.h"
#include "fuzz.h"

#define SECRET "q7Xk2PzL9wHn4VbT8yRcm3JdF6sWg1ZaU5eK"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    static Redactor *redactor;
    static const char *patterns[] = {"pin", "PIN.\\K.", NULL};
    if (!redactor)
        redactor = redactor_new(&(Settings){.redact = (GStrv)patterns}, NULL);

    g_autofree char *text = fuzz_text(data, size);
    g_autofree char *hidden = redactor_apply(redactor, text);
    if (hidden) {
        g_assert_null(redactor_apply(redactor, hidden));
        g_assert_true(g_utf8_validate(hidden, -1, NULL) || !g_utf8_validate(text, -1, NULL));
    }
    g_autofree char *name = redactor_apply_to_name(redactor, text);
    g_assert_null(name ? redactor_apply_to_name(redactor, name) : NULL);
    redactor_is_secret_name(redactor, text);
    SpottedSecrets spotted = {0};
    secrets_spot(&spotted, (Span){(const char *)data, size});
    g_autoptr(GArray) traces = secrets_trace(&spotted);
    g_autoptr(KnownSecrets) known = known_secrets_new(traces);
    g_free(redact_known(known, text, FALSE));

    if (strstr(text, SECRET))
        return 0;
    g_autofree char *planted = g_strconcat(text, " ghp", "_" SECRET, NULL);
    g_autofree char *cleaned = redactor_apply(redactor, planted);
    g_assert_null(strstr(cleaned, SECRET));
    return 0;
}
