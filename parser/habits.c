/* What Proportio writes for the commonest words of R and Python. */
#include "parser/parser.h"

#include <string.h>

static const struct {
    const char *words; /* each between blanks */
    const char *advice;
} habits[] = {
    {" True TRUE False FALSE ", "the truths are true and false"},
    {" None NULL NA null ", "a missing value is none"},
    {" print cat ", "values are printed by show, as in show x"},
    {" len nrow nchar ", "length(x) counts items, rows or letters"},
    {" range seq seq_len ", "a range is written 1..5"},
    {" str paste paste0 ", "text(x) makes a text, and + or join(xs) joins texts"},
    {" map filter lapply sapply subset ", "write {f(x) for x in xs if test(x)}"},
    {" zip enumerate seq_along ", "go through the places, as in for i in 1..length(xs)"},
    {" sample random runif ", "take(shuffle(xs), n) draws n items at random"},
    {" while repeat break continue ", "the only loop is for, and return leaves a function early"},
    {" elif elsif elseif ", "write else if"},
    {" def function lambda ", "a function is written fn f(x) = x + 1"},
    {" import source ", "another script is loaded by use \"file.ot\""},
};

bool suggest_for_habit(GError **error, const char *word) {
    g_autofree char *padded = g_strconcat(" ", word, " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(habits); i++) {
        if (strstr(habits[i].words, padded)) {
            error_append(error, "; %s", habits[i].advice);
            return true;
        }
    }
    return false;
}
