/* Runs whole scripts, which succeed or fail with an error of the user's. */
#include "tests/unit/sandbox.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_autoptr(Run) run = run_new();
    run->threads = 1;
    run->verify = size % 2;
    g_autoptr(Interp) interp = sandbox_new(run, false);
    g_autoptr(GError) error = NULL;
    bool is_done = sandbox_try(interp, (const char *)data, size, &error);
    g_assert(is_done ? !error : error && error->code != ERROR_INTERNAL);
    return 0;
}
