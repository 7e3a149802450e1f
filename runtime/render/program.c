#include "render/program.h"

#include <glib/gstdio.h>

#include "base/error.h"
#include "base/file.h"

static bool run(const Program *program, char **arguments, GError **error) {
    g_autofree char *complaint = NULL;
    g_autoptr(GError) failure = NULL;
    int status = 0;
    if (g_spawn_sync(NULL, arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
                     NULL, NULL, &complaint, &status, &failure)) {
        g_autofree char *reason = g_utf8_make_valid(g_strstrip(complaint), -1);
        return status == 0 ||
               FAIL(error, "\"%s\" failed%s%s", program->name, *reason == '\0' ? "" : ": ", reason);
    }
    if (g_error_matches(failure, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT)) {
        return FAIL(error,
                    "the program \"%s\" is needed to %s, but is not installed; install it with "
                    "\"sudo apt install %s\" or \"brew install %s\"",
                    program->name, program->purpose, program->debian_package,
                    program->homebrew_package);
    }
    return FAIL(error, "cannot run \"%s\": %s", program->name, failure->message);
}

GBytes *program_convert(const Program *program, const char *const *options, const GString *input,
                        GError **error) {
    g_autoptr(GError) failure = NULL;
    g_autofree char *folder = g_dir_make_tmp("proportio-XXXXXX", &failure);
    if (folder == NULL) {
        return FAIL_NULL(error, "cannot run \"%s\": %s", program->name, failure->message);
    }
    g_autofree char *from = g_build_filename(folder, "input", NULL);
    g_autofree char *to = g_build_filename(folder, "output", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program->name);
    for (const char *const *option = options; *option != NULL; option++) {
        g_strv_builder_add(builder, *option);
    }
    g_strv_builder_add(builder, "-o");
    g_strv_builder_add(builder, to);
    g_strv_builder_add(builder, from);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);

    bool ok = file_replace(from, input->str, input->len, error) && run(program, arguments, error);
    GBytes *output = ok ? file_read(to, error) : NULL;
    g_remove(from);
    g_remove(to);
    g_rmdir(folder);
    return output;
}
