#include "cli/options.h"

#include <string.h>

#include "builtins/library.h"
#include "config.h"

enum { THREAD_LIMIT = 1024, DIGITS_LIMIT = 1000 };

static const char usage[] =
    "Usage: proportio [OPTION...] SCRIPT [ARGUMENT...]   run a script (- for standard input)\n"
    "       proportio [OPTION...] -e CODE                run one line\n"
    "       proportio [OPTION...]                        work interactively\n"
    "       proportio report TABLEAUX                    rankings, probabilities and typology\n"
    "       proportio classify TRAIN [TEST]              predictions of exemplar models\n"
    "       proportio wug LEXICON WUGS                   predictions of the MGL and the GCM\n"
    "\n"
    "Optimality Theory and models of analogy, with exact probabilities.\n"
    "\n"
    "  -e CODE          run CODE, and show its values; may be repeated\n"
    "  --format FORMAT  text (the default), json, markdown, latex or html\n"
    "  --digits N       show numbers as decimals with N places\n"
    "  --seed N         the seed of everything random (1)\n"
    "  --threads N      use at most N threads (all cores)\n"
    "  --verify         recompute exact probabilities by an independent method\n"
    "  --quiet          show only failures and errors\n"
    "  --help           show this; after a command, show that command's help\n"
    "  --version        show the version\n"
    "\n"
    "Exit status: 0; 1 if an expect or erratum failed; 2 for any error.\n";

static const char *find_command(const char *name) {
    g_autofree char *path = g_strdup_printf("commands/%s.ot", name);
    for (const LibraryFile *file = library_files; file->path; file++) {
        if (strcmp(file->path, path) == 0) {
            return file->text;
        }
    }
    return NULL;
}

/* A command's help is the comment that its script starts with. */
static char *command_help(const char *command) {
    GString *help = g_string_new(NULL);
    for (const char *line = command; *line == '#'; line = strchr(line, '\n') + 1) {
        line += line[1] == ' ' ? 2 : 1;
        g_string_append_len(help, line, strchr(line, '\n') + 1 - line);
    }
    return g_string_free(help, FALSE);
}

/* Leaves the other arguments in `options->arguments`. Texts are taken as file names, which GLib
 * does not convert to the locale's encoding. */
static bool take_options(Options *options, const GOptionEntry *entries, GError **error) {
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse_strv(context, &options->arguments, &failure)) {
        failure->message[0] = g_ascii_tolower(failure->message[0]);
        return FAIL(error, "%s", failure->message);
    }
    return true;
}

/* A command takes the options that its help mentions. */
static bool take_command_options(Options *options, GError **error) {
    g_autofree char *help = command_help(options->command);
    g_auto(GStrv) pieces = g_regex_split_simple("--([a-z][-a-z_]*)", help, 0, 0);
    for (guint i = 1; i < g_strv_length(pieces); i += 2) {
        g_auto(GStrv) values = NULL;
        const GOptionEntry entries[] = {
            {.long_name = pieces[i], .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &values}, {0}};
        if (!take_options(options, entries, error)) {
            return false;
        }
        if (values) {
            g_autofree char *joined = g_strjoinv(",", values);
            char **each =
                strcmp(joined, ",") == 0 ? g_strdupv(values) : g_strsplit(joined, ",", -1);
            g_hash_table_insert(options->command_options, g_strdup(pieces[i]), each);
        }
    }
    return true;
}

/* Drops the program's name and a "--", before which nothing may look like an option. */
static bool keep_plain_arguments(Options *options, GError **error) {
    g_auto(GStrv) all = g_steal_pointer(&options->arguments);
    options->arguments = g_new0(char *, g_strv_length(all));
    bool is_past_options = false;
    for (size_t i = 1, count = 0; all[i]; i++) {
        if (!is_past_options && strcmp(all[i], "--") == 0) {
            is_past_options = true;
        } else if (!is_past_options && all[i][0] == '-' &&
                   (all[i][1] == '-' || g_ascii_isalpha(all[i][1]))) {
            return FAIL(error, "there is no option %s; --help lists them", all[i]);
        } else {
            options->arguments[count++] = g_strdup(all[i]);
        }
    }
    return true;
}

static bool read_format(Format *format, const char *name, GError **error) {
    static const char *const names[] = {[FORMAT_TEXT] = "text",
                                        [FORMAT_JSON] = "json",
                                        [FORMAT_MARKDOWN] = "markdown",
                                        [FORMAT_LATEX] = "latex",
                                        [FORMAT_HTML] = "html"};
    size_t place = text_find_any_case(name, names, G_N_ELEMENTS(names));
    if (place == NOT_FOUND) {
        return FAIL(error, "--format is text, json, markdown, latex or html, not \"%s\"", name);
    }
    *format = place;
    return true;
}

/* Leaves the result alone if the option was not given. */
static bool read_count(guint64 *result, const char *option, const char *text, guint64 least,
                       guint64 most, GError **error) {
    return !text || g_ascii_string_to_unsigned(text, 10, least, most, result, NULL) ||
           FAIL(error,
                "--%s is a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
                ", not \"%s\"",
                option, least, most, text);
}

static bool check_encoding(char **argv, GError **error) {
    for (size_t i = 1; argv[0] && argv[i]; i++) {
        if (!g_utf8_validate(argv[i], -1, NULL)) {
            return FAIL(error, "argument %zu is not UTF-8 text", i);
        }
    }
    return true;
}

bool options_parse(Options *options, char **argv, GError **error) {
    *options = (Options){.arguments = g_strdupv(argv),
                         .seed = 1,
                         .digits = G_MAXUINT64,
                         .command_options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                                  (GDestroyNotify)g_strfreev)};
    g_autofree char *format = NULL;
    g_autofree char *digits = NULL;
    g_autofree char *seed = NULL;
    g_autofree char *threads = NULL;
    gboolean wants_help = FALSE;
    gboolean wants_version = FALSE;
    const GOptionEntry entries[] = {
        {.long_name = "execute",
         .short_name = 'e',
         .arg = G_OPTION_ARG_FILENAME_ARRAY,
         .arg_data = &options->code},
        {.long_name = "format", .arg = G_OPTION_ARG_FILENAME, .arg_data = &format},
        {.long_name = "digits", .arg = G_OPTION_ARG_FILENAME, .arg_data = &digits},
        {.long_name = "seed", .arg = G_OPTION_ARG_FILENAME, .arg_data = &seed},
        {.long_name = "threads", .arg = G_OPTION_ARG_FILENAME, .arg_data = &threads},
        {.long_name = "verify", .arg_data = &options->verify},
        {.long_name = "quiet", .short_name = 'q', .arg_data = &options->quiet},
        {.long_name = "help", .short_name = 'h', .arg_data = &wants_help},
        {.long_name = "version", .arg_data = &wants_version},
        {0},
    };
    if (!check_encoding(argv, error) || !take_options(options, entries, error)) {
        return false;
    }
    options->command =
        options->arguments[1] && !options->code ? find_command(options->arguments[1]) : NULL;
    if (wants_help || wants_version) {
        options->answer = wants_version      ? g_strdup("proportio " PACKAGE_VERSION "\n")
                          : options->command ? command_help(options->command)
                                             : g_strdup(usage);
        return true;
    }
    return (!options->command || take_command_options(options, error)) &&
           keep_plain_arguments(options, error) &&
           (!format || read_format(&options->format, format, error)) &&
           read_count(&options->digits, "digits", digits, 0, DIGITS_LIMIT, error) &&
           read_count(&options->seed, "seed", seed, 0, G_MAXUINT64, error) &&
           read_count(&options->threads, "threads", threads, 1, THREAD_LIMIT, error);
}

void options_clear(Options *options) {
    g_strfreev(options->code);
    g_strfreev(options->arguments);
    g_clear_pointer(&options->command_options, g_hash_table_unref);
    g_free(options->answer);
}
