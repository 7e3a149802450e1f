/* Runs whole scripts. One that takes long gets a Ctrl-C, so a time-out of the fuzzer's means that
 * something does not heed it. */
#include "tests/unit/sandbox.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    Run *run;
    GAsyncQueue *finished;
} Watch;

static void *interrupt_when_late(void *data) {
    enum { PATIENCE_MICROSECONDS = 200000 };
    Watch *watch = data;
    if (!g_async_queue_timeout_pop(watch->finished, PATIENCE_MICROSECONDS)) {
        watch->run->interrupted = true;
    }
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_autoptr(Run) run = run_new();
    run->threads = 1;
    run->verify = size % 2;
    g_autoptr(Interp) interp = sandbox_new(run, false);
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    Watch watch = {run, finished};
    GThread *watcher = g_thread_new("watch", interrupt_when_late, &watch);
    g_autoptr(GError) error = NULL;
    bool is_done = sandbox_execute(interp, (const char *)data, size, &error);
    g_async_queue_push(finished, run);
    g_thread_join(watcher);
    g_assert(is_done ? !error : error && error->code != ERROR_INTERNAL);
    return 0;
}
