/* Calls every builtin, from its table, with wrong kinds, empty values and huge values. A call may
 * fail, but only with a located message. TRIALS=n in the environment makes the search longer, and
 * TRACE=1 prints each call first. */
#include "tests/unit/unit.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "builtins/library.h"
#include "tests/unit/sandbox.h"

enum { USUAL_TRIALS = 150 };

typedef struct {
    Interp *interp;
    const Value *samples;
    GRand *random;
    size_t n_calls, n_answers;
} Trial;

static Value *offer(const Call *call, G_GNUC_UNUSED GError **error) {
    interp_define(call->interp, "samples", value_ref(call->args[0]));
    return value_none();
}

static const Builtin test_builtins[] = {
    {"offer", offer, "", {REQUIRED("samples", TAKES_LIST)}},
    {0},
};

/* A random sample, of a kind that the parameter takes unless `is_wild`. */
static void append_sample(GString *out, Trial *trial, const Parameter *parameter, bool is_wild) {
    if (parameter->choices && !is_wild) {
        g_auto(GStrv) choices = g_strsplit(parameter->choices, "|", -1);
        g_string_append_printf(out, "\"%s\"",
                               choices[g_rand_int_range(trial->random, 0, g_strv_length(choices))]);
        return;
    }
    size_t count = sequence_length(trial->samples);
    size_t place = g_rand_int_range(trial->random, 0, count);
    for (size_t i = 0; !is_wild && i < 20 * count &&
                       !parameter_takes(parameter, list_item(trial->samples, place));
         i++) {
        place = g_rand_int_range(trial->random, 0, count);
    }
    g_string_append_printf(out, "samples[%zu]", place + 1);
}

static bool try_script(Trial *trial, const char *script) {
    if (g_getenv("TRACE")) {
        fprintf(stderr, "%s\n", script);
    }
    g_autoptr(GError) error = NULL;
    bool is_answered = sandbox_try(trial->interp, script, strlen(script), &error);
    trial->n_calls++;
    trial->n_answers += is_answered;
    if (!is_answered && (!error || !error_span(error).source || error->code == ERROR_INTERNAL ||
                         !g_utf8_validate(error->message, -1, NULL))) {
        fail_msg("%s: %s", script, error ? error->message : "failed without an error");
    }
    return is_answered;
}

static char *write_call(const Builtin *builtin, GString *const *arguments) {
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%s(", builtin->name);
    for (size_t i = 0; i < PARAMETER_LIMIT; i++) {
        if (arguments[i]->len > 0) {
            g_string_append_printf(out, "%s: %s, ", builtin->parameters[i].name, arguments[i]->str);
        }
    }
    return g_string_free(g_string_append_c(out, ')'), FALSE);
}

/* Once a call has been answered, later ones change one of its arguments, and so get past the
 * first checks. */
static void try_builtin(Trial *trial, const Builtin *builtin, size_t n_trials) {
    GString *arguments[PARAMETER_LIMIT];
    size_t count = 0;
    for (size_t i = 0; i < PARAMETER_LIMIT; i++) {
        arguments[i] = g_string_new(NULL);
        count += builtin->parameters[i].name != NULL;
    }
    bool has_good_call = false;
    for (size_t round = 0; count > 0 && round < n_trials; round++) {
        size_t changed = g_rand_int_range(trial->random, 0, count);
        g_autofree char *before = g_strdup(arguments[changed]->str);
        for (size_t i = 0; i < count; i++) {
            const Parameter *parameter = &builtin->parameters[i];
            if (i == changed || !has_good_call) {
                g_string_truncate(arguments[i], 0);
            }
            if (i == changed || (!has_good_call && !parameter->fallback && !parameter->choices)) {
                append_sample(arguments[i], trial, parameter, round % 8 == 7);
            }
        }
        g_autofree char *call = write_call(builtin, arguments);
        bool is_answered = try_script(trial, call);
        if (!is_answered || (changed > 0 && builtin->parameters[changed].fallback && round % 2)) {
            g_string_assign(arguments[changed], before);
        }
        has_good_call |= is_answered;
    }
    for (size_t i = 0; i < PARAMETER_LIMIT; i++) {
        g_string_free(arguments[i], TRUE);
    }
}

/* The builtins that only syntax can call, the operators, and calls of models. */
static void try_syntax(Trial *trial, size_t n_trials) {
    static const char *const forms[] = {
        "@ + @",
        "@ * @",
        "@ / @",
        "@ ^ @",
        "@ == @",
        "@ < @",
        "@ in @",
        "@[@]",
        "@(@)",
        "@.form",
        "@ & @",
        "@ >> @",
        "(@, @)",
        "@ under @",
        "IDENT-IO(@)",
        "IDENT-IO(@; @)",
        "IDENT-OO(@, @)",
        "DIFF-OO(@, @; @)",
        "feature Z in @",
        "word z = @",
        "constraint Z = @",
        "ranking Z = @",
        "outcome z; @ -> @ tokens @; end; z",
        "expect @ ~ @ within @",
        "expect @ == @",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms) * n_trials; i++) {
        g_autoptr(GString) script = g_string_new(NULL);
        for (const char *c = forms[i / n_trials]; *c; c++) {
            if (*c == '@') {
                append_sample(script, trial, &(Parameter){0}, true);
            } else {
                g_string_append_c(script, *c);
            }
        }
        try_script(trial, script->str);
    }
}

static void remove_folder(const char *path) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; (name = g_dir_read_name(folder));) {
        g_remove(name);
    }
    assert_int_equal(g_rmdir(path), 0);
}

static void no_call_crashes_hangs_or_leaks(G_GNUC_UNUSED void **state) {
    g_autofree char *path = g_build_filename(g_getenv("srcdir") ? g_getenv("srcdir") : ".",
                                             "tests/unit/samples.ot", NULL);
    g_autofree char *samples = file_read_text(path, NULL, NULL);
    g_autofree char *scratch = g_dir_make_tmp(NULL, NULL);
    assert_non_null(samples);
    assert_int_equal(g_chdir(scratch), 0);
    size_t n_trials = g_getenv("TRIALS") ? strtoul(g_getenv("TRIALS"), NULL, 10) : USUAL_TRIALS;
    g_autoptr(Run) run = run_new();
    g_autoptr(Interp) interp = sandbox_new(run, true);
    g_autoptr(GRand) random = g_rand_new_with_seed(n_trials);
    g_autoptr(GError) error = NULL;
    interp_add_builtins(interp, test_builtins);
    if (!sandbox_execute(interp, samples, strlen(samples), &error)) {
        fail_msg("%s", error_describe(error));
    }
    Trial trial = {interp, interp_library_value(interp, symbol("samples")), random, 0, 0};
    for (const Builtin *const *const *subject = library_subjects; *subject; subject++) {
        for (const Builtin *const *table = *subject; *table; table++) {
            for (const Builtin *builtin = *table; builtin->name; builtin++) {
                try_builtin(&trial, builtin, builtin->help ? n_trials : 0);
            }
        }
    }
    try_syntax(&trial, n_trials);
    remove_folder(scratch);
    print_message("%zu calls, %zu answered\n", trial.n_calls, trial.n_answers);
    assert_in_range(trial.n_answers, trial.n_calls / 10, trial.n_calls * 9 / 10);
}

int main(void) {
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_call_crashes_hangs_or_leaks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
