#include "tests/unit/unit.h"

#include <math.h>
#include <string.h>

#include "base/numeral.h"
#include "render/escape.h"
#include "render/figure.h"
#include "render/graph.h"
#include "render/render.h"

static char *render(const Doc *doc, RenderOptions options) {
    GString *out = g_string_new(NULL);
    Transcript *transcript = transcript_begin(out, &options, "test");
    assert_true(transcript_add(out, transcript, doc, NULL));
    transcript_end(out, transcript);
    return g_string_free(out, FALSE);
}

static char *render_text(const Doc *doc, size_t width) {
    return render(doc, (RenderOptions){.format = FORMAT_TEXT, .digits = -1, .width = width});
}

static void random_ratio(Number *number, GRand *random) {
    mpq_ptr ratio = number_ratio(number);
    mpq_set_si(ratio, g_rand_int_range(random, -999, 1000), 1);
    for (int factors = g_rand_int_range(random, 0, 30); factors > 0; factors--) {
        static const int primes[] = {2, 2, 2, 5, 5, 5, 3, 7919};
        mpz_ptr side = g_rand_int_range(random, 0, 3) == 0 ? mpq_numref(ratio) : mpq_denref(ratio);
        mpz_mul_ui(side, side, primes[g_rand_int_range(random, 0, factors > 8 ? 8 : 6)]);
    }
    mpq_canonicalize(ratio);
}

/* What bears no mark is the very number; what does is within half of its last digit. */
static void check_figure(const char *figure, mpq_srcptr ratio) {
    g_auto(Ratio) read;
    g_auto(Ratio) unit;
    mpq_inits(read, unit, NULL);
    g_auto(GStrv) words = g_strsplit_set(figure, " ()", -1);
    g_autoptr(GString) rounded = g_string_new(words[0]);
    if (g_string_replace(rounded, "…", "", 0) == 0) {
        assert_true(numeral_parse(read, NULL, words[0]));
        assert_true(mpq_equal(read, ratio));
        if (words[1] == NULL) {
            return;
        }
        g_string_assign(rounded, words[2]);
    }
    assert_true(numeral_parse(read, unit, rounded->str));
    assert_true(mpq_sgn(read) == mpq_sgn(ratio));
    mpq_sub(read, read, ratio);
    mpq_abs(read, read);
    mpq_div_2exp(unit, unit, 1);
    assert_true(mpq_cmp(read, unit) <= 0);
}

static void figures_are_exact_or_marked(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) figure = g_string_new(NULL);
    g_auto(Number) number = {0};
    FigureColumn column = {0};
    for (int trial = 0; trial < 3000; trial++) {
        random_ratio(&number, random);
        figure_append_brief(g_string_truncate(figure, 0), &number, -1);
        check_figure(figure->str, number.ratio);
        figure_append_full(g_string_truncate(figure, 0), &number, -1);
        check_figure(figure->str, number.ratio);
        column = trial % 3 == 0 ? (FigureColumn){0} : column;
        figure_survey(&column, &number);
        figure_append_cell(g_string_truncate(figure, 0), &number, &column, -1);
        check_figure(figure->str, number.ratio);
    }
}

static void inexact_numbers_are_marked(void **state G_GNUC_UNUSED) {
    static const struct {
        double real;
        const char *figure;
    } cases[] = {{G_PI, "≈3.1416"},         {2, "≈2"},           {0.123457, "≈0.123457"},
                 {0.1 + 0.2, "≈0.3"},       {-INFINITY, "-inf"}, {G_PI * 1e-9, "≈3.14e-9"},
                 {99.999999999999, "≈100"}, {1e-9, "≈1e-9"},     {1e20, "≈1e20"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) figure = g_string_new(NULL);
        figure_append_full(figure, &(Number){.real = cases[i].real}, -1);
        assert_string_equal(figure->str, cases[i].figure);
    }
}

static char *random_label(GRand *random, size_t serial) {
    static const char *const pieces[] = {"a", "t͡ʃ", "ɛ̃", "ː", "語", "Max", " & ", "{", "\\", "%"};
    GString *label = g_string_new(NULL);
    for (int n = g_rand_int_range(random, 0, g_rand_boolean(random) ? 4 : 40); n > 0; n--) {
        g_string_append(label, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    }
    g_string_append_printf(label, "<%zu>", serial);
    return g_string_free(label, FALSE);
}

/* The last candidate wins. */
static Doc *random_tableau(GRand *random, size_t n_candidates, size_t n_columns) {
    Doc *doc = doc_tableau("input", n_candidates, n_columns);
    DocTableau *tableau = doc->tableau;
    tableau->figures = doc_table((const char *[]){"probability"}, 1);
    for (size_t j = 0; j < n_columns; j++) {
        tableau->columns[j].name = random_label(random, 1000 + j);
        tableau->columns[j].outranks = g_rand_boolean(random);
    }
    for (size_t i = 0; i < n_candidates; i++) {
        g_auto(Number) number = {0};
        random_ratio(&number, random);
        doc_add(tableau->figures, doc_number(&number));
        tableau->candidates[i].label = random_label(random, i);
        tableau->candidates[i].wins = i + 1 == n_candidates;
        for (size_t j = 0; j < n_columns; j++) {
            guint32 marks = g_rand_int_range(random, 0, 3 + (int)j);
            tableau->candidates[i].cells[j] = (DocCell){marks, marks / 2, g_rand_boolean(random)};
        }
    }
    return doc;
}

static void a_piped_tableau_is_whole_and_square(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t trial = 0; trial < 20; trial++) {
        g_autoptr(Doc) doc = random_tableau(random, 1 + 7 * trial, 3 * trial);
        g_autofree char *text = render_text(doc, 0);
        g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
        size_t n_lines = g_strv_length(lines);
        for (size_t i = 0; i < n_lines; i++) {
            assert_int_equal(text_width(lines[i]), text_width(lines[0]));
        }
        for (size_t i = 0; i < doc->tableau->n_candidates; i++) {
            const char *line = lines[n_lines - 1 - doc->tableau->n_candidates + i];
            assert_non_null(strstr(line, doc->tableau->candidates[i].label));
        }
    }
}

static void a_tableau_fits_the_terminal_and_keeps_its_winner(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (size_t trial = 0; trial < 20; trial++) {
        size_t width = g_rand_int_range(random, 100, 160);
        g_autoptr(Doc) doc = random_tableau(random, 1 + 7 * trial, 3 * trial);
        g_autofree char *text = render_text(doc, width);
        assert_non_null(strstr(text, "☞"));
        assert_non_null(strstr(text, "probability"));
        assert_int_equal(strstr(text, "more candidates") != NULL, 1 + 7 * trial > 100);
        assert_int_equal(strstr(text, "more constraints") != NULL, 3 * trial > 48);
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        for (char **line = lines; *line != NULL; line++) {
            assert_true(**line == 'C' || text_width(*line) <= width); /* the key may wrap */
        }
    }
}

static void a_wide_table_is_wrapped_then_cut_into_panels(void **state G_GNUC_UNUSED) {
    g_autoptr(Doc) table = doc_table((const char *[]){"word", "gloss", "tokens"}, 3);
    doc_add(table, doc_text("t͡ʃɛ̃", STYLE_DATA));
    doc_add(table, doc_text("a gloss that goes on for much too long", STYLE_DATA));
    doc_add(table, doc_integer(12));
    g_autofree char *wrapped = render_text(table, 46);
    assert_string_equal(wrapped, "word  gloss                       tokens\n"
                                 "────  ──────────────────────────  ──────\n"
                                 "t͡ʃɛ̃   a gloss that goes on for        12\n"
                                 "      much too long\n");
    g_autofree char *panels = render_text(table, 24);
    assert_string_equal(panels, "word  gloss\n────  ────────\nt͡ʃɛ̃   a gloss\n      that\n"
                                "      goes on\n      for muc…\n\n"
                                "word  tokens\n────  ──────\nt͡ʃɛ̃       12\n");
}

static void shading_takes_colour_only_when_allowed(void **state G_GNUC_UNUSED) {
    g_autoptr(Doc) doc = doc_tableau("in\033[2J", 1, 1);
    doc->tableau->columns[0].name = g_strdup("C");
    doc->tableau->candidates[0].label = g_strdup("out");
    doc->tableau->candidates[0].cells[0] = (DocCell){.marks = 1, .shaded = true};
    g_autofree char *plain = render_text(doc, 80);
    assert_non_null(strstr(plain, "░*░"));
    assert_null(strchr(plain, '\033'));
    g_autofree char *coloured =
        render(doc, (RenderOptions){.format = FORMAT_TEXT, .digits = -1, .colour = true});
    assert_non_null(strstr(coloured, "m * \033[0m"));
}

static void a_long_chain_stays_narrow(void **state G_GNUC_UNUSED) {
    enum { LENGTH = 5000 };
    g_autoptr(Doc) graph = doc_graph();
    for (size_t i = 0; i < LENGTH; i++) {
        doc_add(graph, doc_integer((long)i));
        if (i > 0) {
            doc_add_edge(graph, i - 1, i, NULL);
        }
    }
    g_autoptr(GString) text = g_string_new(NULL);
    graph_append_text(text, graph);
    assert_true(g_str_has_suffix(text->str, "└─ 4999\n"));
    assert_in_range(text->len, LENGTH, 50 * LENGTH);
}

static void small_capitals_spare_segments_and_features(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) out = g_string_new(NULL);
    escape_constraint(out, "NoCoda & *VhV & Ident-IO(Place) & *nt & *Complex", escape_xml, "‹",
                      "›");
    assert_string_equal(out->str,
                        "‹NoCoda› &amp; *VhV &amp; ‹Ident›-IO(Place) &amp; *nt &amp; *‹Complex›");
}

static void latex_has_substitutes_for_ipa(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) out = g_string_new(NULL);
    escape_latex(out, "t͡ʃʰãɛ̃Ж");
    assert_string_equal(out->str, "\\otChar{t͡ʃ}{\\texttoptiebar{t\\textesh{}}}"
                                  "\\otChar{ʰ}{\\textsuperscript{h}}ã"
                                  "\\otChar{ɛ̃}{\\~{\\textepsilon{}}}"
                                  "\\otChar{Ж}{{\\footnotesize[U+0416]}}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_are_exact_or_marked),
        cmocka_unit_test(inexact_numbers_are_marked),
        cmocka_unit_test(a_piped_tableau_is_whole_and_square),
        cmocka_unit_test(a_tableau_fits_the_terminal_and_keeps_its_winner),
        cmocka_unit_test(a_wide_table_is_wrapped_then_cut_into_panels),
        cmocka_unit_test(shading_takes_colour_only_when_allowed),
        cmocka_unit_test(a_long_chain_stays_narrow),
        cmocka_unit_test(small_capitals_spare_segments_and_features),
        cmocka_unit_test(latex_has_substitutes_for_ipa),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
