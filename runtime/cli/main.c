#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/file.h"
#include "builtins/library.h"
#include "cli/console.h"
#include "cli/repl.h"
#include "parser/parser.h"

enum { STATUS_HOLDS, STATUS_FAILED, STATUS_ERROR };

/* A signal handler has no other way to find it. */
static Run *current_run;

/* A second Ctrl-C, before the first has been heeded, ends the process. */
static void interrupt(int number) {
    if (atomic_exchange(&current_run->interrupted, true)) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

/* GLib and GMP abort when memory runs out; this makes that an ordinary error. */
static void give_up(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                    const char *message, G_GNUC_UNUSED void *data) {
    fprintf(stderr, "proportio: error: %s\n",
            strstr(message, "allocate") ? "out of memory" : message);
    _exit(STATUS_ERROR);
}

static void *gmp_allocate(size_t size) {
    return g_malloc(size);
}

static void *gmp_reallocate(void *memory, G_GNUC_UNUSED size_t old_size, size_t size) {
    return g_realloc(memory, size);
}

static void prepare_process(Run *run) {
    current_run = run;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt}, NULL);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION, give_up,
                      NULL);
    mp_set_memory_functions(gmp_allocate, gmp_reallocate, NULL);
#ifdef __GLIBC__
    /* Freeing a long list fills the fast bins, which glibc then has to sweep a second time. */
    mallopt(M_MXFAST, 0);
#endif
}

static Value *arguments_to_list(char *const *arguments) {
    Value *list = value_list(0);
    for (; *arguments; arguments++) {
        list_append(list, value_argument(*arguments));
    }
    return list;
}

static void define_arguments(Interp *interp, const Options *options) {
    bool names_script = !options->code && options->arguments[0];
    interp_define(interp, "args", arguments_to_list(options->arguments + names_script));
    if (!options->command) {
        return;
    }
    Value *bundle = value_bundle();
    GHashTableIter iterator;
    void *name = NULL;
    void *values = NULL;
    g_hash_table_iter_init(&iterator, options->command_options);
    while (g_hash_table_iter_next(&iterator, &name, &values)) {
        bundle_set(bundle, symbol(name), arguments_to_list(values));
    }
    interp_define(interp, "options", bundle);
}

static Source *read_script(const Options *options, ScriptKind *kind, GError **error) {
    const char *name = options->arguments[0];
    char *text = NULL;
    *kind = SCRIPT_FILE;
    if (options->command) {
        return source_new(name, g_strdup(options->command), true);
    }
    if (options->code) {
        *kind = SCRIPT_INTERACTIVE;
        name = "-e";
        char *code = g_strjoinv("\n", options->code);
        text = file_decode(g_bytes_new_take(code, strlen(code)), name, NULL, error);
    } else if (!name || strcmp(name, "-") == 0) {
        *kind = SCRIPT_INTERACTIVE;
        name = "input";
        text = file_read_text("/dev/stdin", NULL, error);
    } else {
        text = file_read_text(name, NULL, error);
    }
    return text ? source_new(name, text, false) : NULL;
}

/* A file of data, or a misspelt command, where a script belongs. */
static void suggest_commands(const Options *options, const Source *source, GError **error) {
    static const char *const data[] = {"csv", "tsv", "txt", "xlsx", "arff", "otgrammar", NULL};
    const char *name = options->code || options->command ? NULL : options->arguments[0];
    g_autofree char *extension = name ? file_extension(name) : NULL;
    if (!name || !(g_strv_contains(data, extension) || (!source && !*extension))) {
        return;
    }
    g_autoptr(Program) program = source ? parse_program(source, NULL) : NULL;
    if (!program) {
        error_append(error, "; the first argument is a script, or the command report, classify or "
                            "wug (see --help)");
    }
}

static int run_script(Interp *interp, Console *console, const Options *options, GError **error) {
    ScriptKind kind = SCRIPT_FILE;
    g_autoptr(Source) source = read_script(options, &kind, error);
    if (!source || !interp_execute(interp, source, kind, error) ||
        !console_sum_up(console, interp_verdicts(interp), interp_run(interp), error)) {
        suggest_commands(options, source, error);
        return STATUS_ERROR;
    }
    Verdicts verdicts = interp_verdicts(interp);
    return verdicts.failed_expectations + verdicts.failed_errata > 0 ? STATUS_FAILED : STATUS_HOLDS;
}

static int run_options(const Options *options, GError **error) {
    g_autoptr(Run) run = run_new();
    run->seed = options->seed;
    run->verify = options->verify;
    run->threads = options->threads ? options->threads : run->threads;
    prepare_process(run);

    const char *script = options->code ? NULL : options->arguments[0];
    g_autofree char *title = g_path_get_basename(script ? script : "Proportio");
    Console *console = console_new(options, title, run);
    g_autoptr(Interp) interp = interp_new(run, console_host(console));
    library_install(interp);
    define_arguments(interp, options);
    int status = STATUS_HOLDS;
    if (!script && !options->code && isatty(STDIN_FILENO)) {
        repl_run(interp);
    } else {
        status = run_script(interp, console, options, error);
    }
    signal(SIGINT, SIG_DFL);
    return console_close(console, *error ? NULL : error) ? status : STATUS_ERROR;
}

int main(G_GNUC_UNUSED int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_auto(Options) options = {0};
    int status = STATUS_ERROR;
    if (options_parse(&options, argv, &error) && options.answer) {
        return fputs(options.answer, stdout) < 0 || fflush(stdout) != 0 ? STATUS_ERROR
                                                                        : STATUS_HOLDS;
    }
    if (!error) {
        status = run_options(&options, &error);
    }
    if (error) {
        console_complain(error);
    }
    /* A shell stops its own loop only if its child dies of the signal. */
    if (g_error_matches(error, PROPORTIO_ERROR, ERROR_INTERRUPTED)) {
        raise(SIGINT);
    }
    return status;
}
