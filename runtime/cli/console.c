#include "cli/console.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

struct Console {
    GString *pending;
    Transcript *transcript;
    bool is_quiet;
};

static bool is_capable_terminal(int descriptor) {
    return isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static size_t terminal_width(void) {
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static void show_progress(G_GNUC_UNUSED void *data, const char *task, size_t done, size_t total) {
    static const char full[] = "##############################";
    static const char empty[] = "..............................";
    int filled = (int)(strlen(full) * done / total);
    fputs(ERASE_LINE, stderr);
    if (done < total) {
        fprintf(stderr, "%s [%.*s%s] %zu/%zu", task, filled, full, empty + filled, done, total);
    }
}

Console *console_new(const Options *options, const char *title, Run *run) {
    const char *no_colour = g_getenv("NO_COLOR");
    RenderOptions rendering = {
        .format = options->format,
        .digits = options->digits == G_MAXUINT64 ? -1 : (int)options->digits,
        .width = terminal_width(),
        .colour = is_capable_terminal(STDOUT_FILENO) && !(no_colour && *no_colour),
    };
    Console *console = g_new(Console, 1);
    console->pending = g_string_new(NULL);
    console->transcript = transcript_begin(console->pending, &rendering, title);
    console->is_quiet = options->quiet;
    if (!options->quiet && is_capable_terminal(STDERR_FILENO)) {
        run->progress = show_progress;
    }
    return console;
}

static bool flush(Console *console, GError **error) {
    fwrite(console->pending->str, 1, console->pending->len, stdout);
    g_string_truncate(console->pending, 0);
    if (fflush(stdout) == 0 && !ferror(stdout)) {
        return true;
    }
    clearerr(stdout);
    return FAIL(error, "cannot write the output: %s", g_strerror(errno));
}

bool console_close(Console *console, GError **error) {
    transcript_end(console->pending, console->transcript);
    bool is_written = flush(console, error);
    g_string_free(console->pending, TRUE);
    g_free(console);
    return is_written;
}

static bool show(void *data, const Doc *doc, OutputKind kind, GError **error) {
    Console *console = data;
    if (console->is_quiet && kind != OUTPUT_FAILURE) {
        return true;
    }
    return transcript_add(console->pending, console->transcript, doc, error) &&
           flush(console, error);
}

static void note(void *data, const char *text) {
    if (!((const Console *)data)->is_quiet) {
        fprintf(stderr, "note: %s\n", text);
    }
}

Host console_host(Console *console) {
    return (Host){.data = console, .show = show, .note = note, .render = render_file};
}

static void append_count(GString *out, size_t total, size_t failed, const char *one,
                         const char *many) {
    if (total == 0) {
        return;
    }
    g_string_append(out, out->len ? ", " : "");
    if (failed > 0) {
        g_string_append_printf(out, "%zu of %zu %s FAILED", failed, total, total == 1 ? one : many);
    } else {
        g_string_append_printf(out, "%zu %s", total, total == 1 ? one : many);
        g_string_append(out, total == 1 ? " holds" : " hold");
    }
}

bool console_sum_up(Console *console, Verdicts verdicts, const Run *run, GError **error) {
    g_autoptr(GString) summary = g_string_new(NULL);
    append_count(summary, verdicts.expectations, verdicts.failed_expectations, "expectation",
                 "expectations");
    append_count(summary, verdicts.errata, verdicts.failed_errata, "erratum", "errata");
    for (guint i = 0; i < run->checks->len; i++) {
        CheckTally tally = g_array_index(run->checks, CheckTally, i);
        g_string_append_printf(summary, "%s%s: %zu", summary->len ? "\n" : "", tally.description,
                               tally.count);
    }
    if (run->verify && run->checks->len == 0) {
        g_string_append_printf(summary, "%snothing here has a second method to verify it",
                               summary->len ? "\n" : "");
    }
    g_autoptr(Doc) doc = doc_text(summary->str, STYLE_PLAIN);
    bool has_failed = verdicts.failed_expectations + verdicts.failed_errata > 0;
    return summary->len == 0 ||
           show(console, doc, has_failed ? OUTPUT_FAILURE : OUTPUT_RESULT, error);
}

void console_complain(const GError *error) {
    g_autofree char *message = error_describe(error);
    fputs(message, stderr);
}
