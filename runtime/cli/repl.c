#include "cli/repl.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

#include <readline/history.h>
#include <readline/readline.h>

#include "base/file.h"
#include "cli/console.h"
#include "config.h"

#define PROMPT "> "
#define CONTINUATION "… "

enum { HISTORY_LENGTH = 1000 };

/* Readline's callbacks take no argument to pass this in. */
static struct {
    Interp *interp;
    GString *statement; /* the lines typed so far */
    GPtrArray *names;   /* those being offered as completions */
    guint next_name;
} session;

static char *next_completion(const char *start, int state) {
    if (state == 0) {
        g_clear_pointer(&session.names, g_ptr_array_unref);
        session.names = interp_names(session.interp, true);
        const char *const words[] = {"constraint", "erratum",  "expect",   "feature",
                                     "outcome",    "ranking",  "return",   "show",
                                     "under",      "IDENT-IO", "IDENT-OO", "DIFF-OO"};
        for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
            g_ptr_array_add(session.names, (char *)words[i]);
        }
        session.next_name = 0;
    }
    while (session.next_name < session.names->len) {
        const char *name = session.names->pdata[session.next_name++];
        if (g_str_has_prefix(name, start)) {
            return strdup(name);
        }
    }
    return NULL;
}

/* Inside a text, readline goes on to its own completion of file names. */
static char **complete(const char *start, G_GNUC_UNUSED int from, G_GNUC_UNUSED int to) {
    rl_attempted_completion_over = rl_completion_quote_character != '"';
    rl_completion_append_character = '\0';
    return rl_attempted_completion_over ? rl_completion_matches(start, next_completion) : NULL;
}

static int abandon_typing(void) {
    if (atomic_exchange(&interp_run(session.interp)->interrupted, false)) {
        g_string_truncate(session.statement, 0);
        rl_replace_line("", 1);
        rl_set_prompt(PROMPT);
        rl_crlf();
        rl_on_new_line();
        rl_redisplay();
    }
    return 0;
}

/* False if the statement needs more lines. */
static bool run_statement(const GString *statement) {
    g_autoptr(GError) error = NULL;
    char *text = file_decode(g_bytes_new(statement->str, statement->len), "input", NULL, &error);
    g_autoptr(Source) source = text ? source_new("input", text, false) : NULL;
    if (source && !interp_execute(session.interp, source, SCRIPT_INTERACTIVE, &error) &&
        g_error_matches(error, PROPORTIO_ERROR, ERROR_UNFINISHED) &&
        error_span(error).source == source) {
        return false;
    }
    if (error) {
        console_complain(error);
    }
    interp_run(session.interp)->interrupted = false;
    return true;
}

/* A table may have more rows to come, so it ends at the first line that is not one. */
static bool ends_in_table(const GString *statement) {
    const char *line = g_strrstr_len(statement->str, (gssize)statement->len - 1, "\n");
    line = line ? line + 1 : statement->str;
    return line[strspn(line, " \t")] == '|';
}

static void start_readline(void) {
    /* Readline edits UTF-8 only in a locale that says so, and scripts are UTF-8 in any. */
    if (!setlocale(LC_CTYPE, "") || MB_CUR_MAX == 1) {
        g_setenv("LC_ALL", "C.UTF-8", TRUE);
        setlocale(LC_CTYPE, "");
    }
    rl_readline_name = "proportio";
    rl_attempted_completion_function = complete;
    rl_completer_word_break_characters = (char *)" \t\n\"`()[]{},:;=+*/<>&.~";
    rl_completer_quote_characters = "\"";
    rl_signal_event_hook = abandon_typing;
    stifle_history(HISTORY_LENGTH);
}

void repl_run(Interp *interp) {
    g_autoptr(GString) statement = g_string_new(NULL);
    g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "proportio", NULL);
    g_autofree char *history = g_build_filename(folder, "history", NULL);
    session.interp = interp;
    session.statement = statement;
    start_readline();
    read_history(history);
    puts("Proportio " PACKAGE_VERSION ". help() lists the library; Ctrl-D leaves.");
    for (char *line = NULL; (line = readline(statement->len ? CONTINUATION : PROMPT)); free(line)) {
        if (*line) {
            add_history(line);
        }
        g_string_append_printf(statement, "%s\n", line);
        if (!ends_in_table(statement) && run_statement(statement)) {
            g_string_truncate(statement, 0);
        }
    }
    putchar('\n');
    g_mkdir_with_parents(folder, 0700);
    write_history(history);
    g_clear_pointer(&session.names, g_ptr_array_unref);
}
