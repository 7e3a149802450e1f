#include "tests/unit/sandbox.h"

#include "base/file.h"
#include "builtins/library.h"
#include "render/render.h"

static bool render_and_discard(G_GNUC_UNUSED void *data, const Doc *doc,
                               G_GNUC_UNUSED OutputKind kind, GError **error) {
    /* In the other formats a diagram takes another program, and a process each time. */
    Format last = doc->kind == DOC_GRAPH ? FORMAT_JSON : FORMAT_HTML;
    bool is_rendered = true;
    for (Format format = FORMAT_TEXT; is_rendered && format <= last; format++) {
        g_autoptr(GString) out = g_string_new(NULL);
        Transcript *transcript =
            transcript_begin(out, &(RenderOptions){format, -1, 80, true}, "test");
        is_rendered = transcript_add(out, transcript, doc, error);
        transcript_end(out, transcript);
        g_assert(g_utf8_validate(out->str, out->len, NULL));
    }
    return is_rendered;
}

static void ignore_note(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *text) {}

Interp *sandbox_new(Run *run, bool touches_files) {
    static const char *const file_functions[] = {"save",           "read",         "read_tableaux",
                                                 "read_exemplars", "read_grammar", "read_ranking"};
    Interp *interp = interp_new(
        run, (Host){.show = render_and_discard, .note = ignore_note, .render = render_file});
    library_install(interp);
    for (size_t i = 0; !touches_files && i < G_N_ELEMENTS(file_functions); i++) {
        interp_define(interp, file_functions[i], value_none());
    }
    return interp;
}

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

bool sandbox_execute(Interp *interp, const char *script, size_t size, GError **error) {
    char *text = file_decode(g_bytes_new(script, size), "test", NULL, error);
    g_autoptr(Source) source = text ? source_new("test", text, false) : NULL;
    return source && interp_execute(interp, source, SCRIPT_INTERACTIVE, error);
}

bool sandbox_try(Interp *interp, const char *script, size_t size, GError **error) {
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    Watch watch = {interp_run(interp), finished};
    GThread *watcher = g_thread_new("watch", interrupt_when_late, &watch);
    bool is_done = sandbox_execute(interp, script, size, error);
    g_async_queue_push(finished, &watch);
    g_thread_join(watcher);
    watch.run->interrupted = false;
    return is_done;
}
