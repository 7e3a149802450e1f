#include "formats/praat.h"

#include <string.h>

#include "formats/grid.h"
#include "formats/praat_scanner.h"
#include "formats/tableau_builder.h"

bool is_praat_file(const DataFile *file) {
    if (file->text == NULL) {
        return false;
    }
    PraatToken first = praat_scanner_start(file).token;
    return first.kind == PRAAT_TEXT && g_str_has_prefix(first.spelling.start, "\"ooTextFile");
}

/* A count that the file declares, for the message if its list disagrees. */
typedef struct {
    PraatToken token;
    size_t count;
} Declared;

static bool take_declared(PraatScanner *scanner, Declared *declared, const char *what,
                          GError **error) {
    declared->token = scanner->token;
    return praat_take_count(scanner, &declared->count, what, error);
}

static bool check_listed(const PraatScanner *scanner, Declared declared, size_t listed,
                         const char *noun, GError **error) {
    bool is_cut = listed < declared.count && scanner->token.kind == PRAAT_END;
    return listed == declared.count ||
           PRAAT_FAIL(scanner, declared.token, error, "the file declares %zu %s%s here, but %s %zu",
                      declared.count, noun, plural(declared.count), is_cut ? "ends after" : "lists",
                      listed);
}

/* Whether an item of a list comes next: a text, and then numbers. In a Collection the next object
 * starts with two texts. */
static bool at_item(const PraatScanner *scanner) {
    PraatScanner ahead = *scanner;
    praat_advance(&ahead);
    return scanner->token.kind == PRAAT_OPEN_TEXT ||
           (scanner->token.kind == PRAAT_TEXT && ahead.token.kind != PRAAT_TEXT);
}

/* Grammars */

/* P\s{ARSE}, a line break and (rtr) become PARSE (rtr), as in Praat's own comments. */
static Symbol plain_name(const char *name) {
    g_autoptr(GString) plain = g_string_new(NULL);
    bool in_small_capitals = false;
    for (const char *at = name; *at != '\0'; at++) {
        if (g_str_has_prefix(at, "\\s{")) {
            in_small_capitals = true;
            at += strlen("\\s");
        } else if (*at == '}' && in_small_capitals) {
            in_small_capitals = false;
        } else {
            g_string_append_c(plain, *at == '\n' ? ' ' : *at);
        }
    }
    g_autofree char *normal = text_normalize(g_strdup(plain->str));
    return symbol(normal);
}

static bool read_strategy(PraatScanner *scanner, PraatFile *praat, GError **error) {
    static const char *const strategies[] = {"OptimalityTheory",
                                             "HarmonicGrammar",
                                             "LinearOT",
                                             "ExponentialHG",
                                             "MaximumEntropy",
                                             "PositiveHG",
                                             "ExponentialMaximumEntropy"};
    praat->strategy = symbol(strategies[0]);
    if (scanner->token.kind != PRAAT_CHOICE) {
        return true;
    }
    Slice name = {scanner->token.spelling.start + 1, scanner->token.spelling.end - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(strategies); i++) {
        if (name.start <= name.end && slice_is(name, strategies[i])) {
            praat->strategy = symbol(strategies[i]);
            praat_advance(scanner);
            return true;
        }
    }
    return PRAAT_FAIL(scanner, scanner->token, error,
                      "this is none of Praat's decision strategies, such as <OptimalityTheory>");
}

static bool read_constraint(PraatScanner *scanner, PraatFile *praat, bool has_plasticity,
                            GError **error) {
    if (praat->constraints->len == GRID_COLUMN_LIMIT) {
        return REFUSE_IN(error, praat->name, "there are more than %d constraints",
                         GRID_COLUMN_LIMIT);
    }
    Symbol name = praat_take_text(scanner, "a constraint's name", error);
    if (name == NULL) {
        return false;
    }
    g_array_append_vals(praat->constraints, &(PraatConstraint){.name = plain_name(name)}, 1);
    PraatConstraint *constraint =
        &g_array_index(praat->constraints, PraatConstraint, praat->constraints->len - 1);
    number_set_integer(&constraint->plasticity, 1);
    return praat_take_number(scanner, &constraint->ranking, "a ranking value", error) &&
           praat_take_number(scanner, &constraint->disharmony, "a disharmony", error) &&
           (!has_plasticity ||
            praat_take_number(scanner, &constraint->plasticity, "a plasticity", error));
}

/* The class's version is not trusted, since people edit these files: a leak implies plasticities.
 */
static bool read_constraints(PraatScanner *scanner, PraatFile *praat, GError **error) {
    bool has_leak = praat_count_numbers(scanner, 0) > 1;
    if (has_leak) {
        praat_advance(scanner);
    }
    Declared declared;
    if (!take_declared(scanner, &declared, "the number of constraints", error)) {
        return false;
    }
    do {
        if (!read_constraint(scanner, praat, has_leak, error)) {
            return false;
        }
    } while (at_item(scanner));
    if (praat->constraints->len < declared.count && scanner->token.kind == PRAAT_NUMBER &&
        praat_count_numbers(scanner, 0) == 1) {
        return PRAAT_FAIL(scanner, scanner->token, error,
                          "a constraint has %s, and this is one number too many",
                          has_leak ? "three numbers" : "two numbers in a file with no leak");
    }
    return check_listed(scanner, declared, praat->constraints->len, "constraint", error);
}

static bool take_constraint_number(PraatScanner *scanner, const PraatFile *praat, size_t *index,
                                   GError **error) {
    PraatToken token = scanner->token;
    if (!praat_take_count(scanner, index, "a constraint's number", error)) {
        return false;
    }
    return --*index < praat->constraints->len ||
           PRAAT_FAIL(scanner, token, error, "there is no constraint %zu: the file has %u",
                      *index + 1, praat->constraints->len);
}

static bool read_fixed_rankings(PraatScanner *scanner, PraatFile *praat, GError **error) {
    Declared declared;
    if (!take_declared(scanner, &declared, "the number of fixed rankings", error)) {
        return false;
    }
    size_t numbers = praat_count_numbers(scanner, 0); /* the last counts the tableaus */
    if (numbers % 2 == 1 && !check_listed(scanner, declared, numbers / 2, "fixed ranking", error)) {
        return false;
    }
    for (size_t i = 0; i < declared.count; i++) {
        Domination fixed;
        if (!take_constraint_number(scanner, praat, &fixed.higher, error) ||
            !take_constraint_number(scanner, praat, &fixed.lower, error)) {
            return false;
        }
        g_array_append_val(praat->fixed_rankings, fixed);
    }
    return true;
}

typedef struct {
    PraatScanner *scanner;
    TableauBuilder *builder;
    Marks *marks;
    size_t n_constraints;
} TableauReader;

static void set_labels(Candidate *candidate, Symbol output) {
    const char *arrow = strstr(output, PRAAT_ARROW);
    g_autofree char *overt = arrow == NULL ? NULL : g_strndup(output, (size_t)(arrow - output));
    candidate->label = arrow == NULL ? output : symbol(overt);
    candidate->hidden = arrow == NULL ? NULL : symbol(arrow + strlen(PRAAT_ARROW));
}

static bool read_candidate(TableauReader *reader, GError **error) {
    PraatScanner *scanner = reader->scanner;
    PraatToken start = scanner->token;
    Symbol output = praat_take_text(scanner, "a candidate", error);
    if (output == NULL) {
        return false;
    }
    size_t found = 0;
    for (; scanner->token.kind == PRAAT_NUMBER; found++) {
        size_t marks = 0;
        if (!praat_take_count(scanner, &marks, "a count of marks", error)) {
            return false;
        }
        reader->marks[MIN(found, reader->n_constraints)] = (Marks)marks;
    }
    if (found != reader->n_constraints) {
        return PRAAT_FAIL(scanner, start, error,
                          "%sthe candidate \"%s\" has marks for %zu constraint%s, not %zu",
                          scanner->token.kind == PRAAT_END && found < reader->n_constraints
                              ? "the file is cut short: "
                              : "",
                          output, found, plural(found), reader->n_constraints);
    }
    Candidate *candidate = tableau_builder_add(reader->builder, reader->marks, error);
    if (candidate == NULL) {
        return praat_place_error(scanner, start, error);
    }
    set_labels(candidate, output);
    return true;
}

/* An input has one number after it, so only with one constraint is a candidate just like it. */
static bool at_candidate(const TableauReader *reader, size_t listed, size_t declared) {
    if (!at_item(reader->scanner)) {
        return false;
    }
    if (reader->n_constraints == 1) {
        return listed < declared;
    }
    PraatScanner ahead = *reader->scanner;
    praat_advance(&ahead);
    bool has_number = ahead.token.kind == PRAAT_NUMBER;
    praat_advance(&ahead);
    bool is_like_input = has_number && ahead.token.kind != PRAAT_NUMBER;
    return listed < declared ? !is_like_input || ahead.token.kind == PRAAT_END
                             : has_number && !is_like_input;
}

static bool read_tableau(TableauReader *reader, GError **error) {
    Symbol input = praat_take_text(reader->scanner, "an input", error);
    Declared declared;
    if (input == NULL ||
        !take_declared(reader->scanner, &declared, "the number of candidates", error)) {
        return false;
    }
    tableau_builder_open(reader->builder, input);
    size_t listed = 0;
    for (; at_candidate(reader, listed, declared.count); listed++) {
        if (!read_candidate(reader, error)) {
            return false;
        }
    }
    return check_listed(reader->scanner, declared, listed, "candidate", error) &&
           (listed > 0 || PRAAT_FAIL(reader->scanner, declared.token, error,
                                     "the input \"%s\" has no candidates", input));
}

static bool read_tableaux(PraatScanner *scanner, PraatFile *praat, GError **error) {
    size_t n_constraints = praat->constraints->len;
    g_autoptr(TableauBuilder) builder = tableau_builder_new();
    g_autofree Marks *marks = g_new(Marks, n_constraints + 1); /* the last takes any excess */
    g_autofree Symbol *names = g_new(Symbol, n_constraints);
    for (size_t i = 0; i < n_constraints; i++) {
        names[i] = g_array_index(praat->constraints, PraatConstraint, i).name;
    }
    tableau_builder_set_headings(builder, names, NULL, n_constraints);
    TableauReader reader = {scanner, builder, marks, n_constraints};
    Declared declared;
    if (!take_declared(scanner, &declared, "the number of tableaus", error)) {
        return false;
    }
    do {
        if (!read_tableau(&reader, error)) {
            return false;
        }
    } while (at_item(scanner));
    praat->tableaux = tableau_builder_finish(builder, false);
    return check_listed(scanner, declared, praat->tableaux->len, "tableau", error);
}

/* Distributions */

static void pair_clear(void *pair) {
    number_clear(&((PraatPair *)pair)->weight);
}

static bool read_pair(PraatScanner *scanner, GArray *pairs, GError **error) {
    if (pairs->len == CANDIDATE_LIMIT) {
        return REFUSE_IN(error, scanner->file->name, "there are more than %d pairs",
                         CANDIDATE_LIMIT);
    }
    g_array_set_size(pairs, pairs->len + 1);
    PraatPair *pair = &g_array_index(pairs, PraatPair, pairs->len - 1);
    pair->input = praat_take_text(scanner, "an input", error);
    pair->output = pair->input == NULL ? NULL : praat_take_text(scanner, "an output", error);
    PraatToken weight = scanner->token;
    return pair->output != NULL && praat_take_number(scanner, &pair->weight, "a weight", error) &&
           (number_sign(&pair->weight) >= 0 ||
            PRAAT_FAIL(scanner, weight, error, "this weight is negative"));
}

static bool at_object(const PraatScanner *scanner) {
    const char *text = scanner->token.spelling.start;
    return g_str_has_prefix(text, "\"OTGrammar") || g_str_has_prefix(text, "\"PairDistribution");
}

static bool read_pairs(PraatScanner *scanner, PraatFile *praat, GError **error) {
    praat->pairs = g_array_new(false, true, sizeof(PraatPair));
    g_array_set_clear_func(praat->pairs, pair_clear);
    Declared declared;
    if (!take_declared(scanner, &declared, "the number of pairs", error)) {
        return false;
    }
    while (scanner->token.kind != PRAAT_END && !at_object(scanner)) {
        if (!read_pair(scanner, praat->pairs, error)) {
            return false;
        }
    }
    return check_listed(scanner, declared, praat->pairs->len, "pair", error);
}

/* Files */

static bool read_object(PraatScanner *scanner, PraatFile *praat, bool is_named, GError **error) {
    PraatToken token = scanner->token;
    Symbol kind = praat_take_text(scanner, "the class of the object", error);
    if (kind == NULL || (is_named && praat_take_text(scanner, "its name", error) == NULL)) {
        return false;
    }
    bool is_grammar = g_str_has_prefix(kind, "OTGrammar");
    if (!is_grammar && !g_str_equal(kind, "PairDistribution")) {
        return PRAAT_FAIL(
            scanner, token, error,
            "this is a Praat %s; only an OTGrammar and a PairDistribution can be read", kind);
    }
    if (is_grammar ? praat->strategy != NULL : praat->pairs != NULL) {
        return PRAAT_FAIL(scanner, token, error,
                          "this is the collection's second %s; save each in a file of its own",
                          kind);
    }
    if (!is_grammar) {
        return read_pairs(scanner, praat, error);
    }
    return read_strategy(scanner, praat, error) && read_constraints(scanner, praat, error) &&
           read_fixed_rankings(scanner, praat, error) && read_tableaux(scanner, praat, error);
}

static bool read_objects(PraatScanner *scanner, PraatFile *praat, GError **error) {
    if (!slice_is(scanner->token.spelling, "\"Collection\"")) {
        return read_object(scanner, praat, false, error) &&
               (scanner->token.kind == PRAAT_END ||
                PRAAT_FAIL(scanner, scanner->token, error, "the file goes on after its last item"));
    }
    praat_advance(scanner);
    Declared declared;
    if (!take_declared(scanner, &declared, "the number of objects", error)) {
        return false;
    }
    size_t listed = 0;
    for (; scanner->token.kind != PRAAT_END; listed++) {
        if (!read_object(scanner, praat, true, error)) {
            return false;
        }
    }
    return check_listed(scanner, declared, listed, "object", error);
}

static void constraint_clear(void *data) {
    PraatConstraint *constraint = data;
    number_clear(&constraint->ranking);
    number_clear(&constraint->disharmony);
    number_clear(&constraint->plasticity);
}

PraatFile *praat_from_file(const DataFile *file, GError **error) {
    if (!is_praat_file(file)) {
        return FAIL_NULL(error, "%s: this is no Praat text file, which starts with \"ooTextFile\"",
                         file->name);
    }
    g_autoptr(PraatFile) praat = g_new0(PraatFile, 1);
    praat->name = g_strdup(file->name);
    praat->constraints = g_array_new(false, true, sizeof(PraatConstraint));
    g_array_set_clear_func(praat->constraints, constraint_clear);
    praat->fixed_rankings = g_array_new(false, false, sizeof(Domination));
    PraatScanner scanner = praat_scanner_start(file);
    praat_advance(&scanner);
    return read_objects(&scanner, praat, error) ? g_steal_pointer(&praat) : NULL;
}

PraatFile *praat_read(const char *path, const ReadOptions *options, GError **error) {
    g_autoptr(DataFile) file = data_file_open(path, options, error);
    return file == NULL ? NULL : praat_from_file(file, error);
}

void praat_file_free(PraatFile *praat) {
    g_free(praat->name);
    g_array_unref(praat->constraints);
    g_array_unref(praat->fixed_rankings);
    g_clear_pointer(&praat->tableaux, g_ptr_array_unref);
    g_clear_pointer(&praat->pairs, g_array_unref);
    g_free(praat);
}
