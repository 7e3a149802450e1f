/* Numbers, text and threads, against the C library and GLib's plain ways. */
#include "tests/unit/unit.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/numeral.h"
#include "base/run.h"
#include "base/text.h"

enum { TRIALS = 2000 };

static void numerals_read_back_as_they_are_written(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(Ratio) written;
    g_auto(Ratio) read;
    mpq_inits(written, read, NULL);
    for (int trial = 0; trial < TRIALS; trial++) {
        mpq_set_si(written, (gint32)g_rand_int(random), g_rand_int_range(random, 1, 40));
        mpq_canonicalize(written);
        mpq_div_2exp(written, written, g_rand_int_range(random, 0, 80));
        g_autoptr(GString) numeral = g_string_new(NULL);
        numeral_append_ratio(numeral, written);
        assert_true(numeral_is_valid(numeral->str));
        assert_true(numeral_parse(read, NULL, numeral->str));
        assert_true(mpq_equal(read, written));
    }
}

static void malformed_numerals_are_refused(G_GNUC_UNUSED void **state) {
    const char *texts[] = {"",   "-",  ".",     "1.", "01",  "1/0", "1/",
                           "/2", "1e", "1.5/2", "1 ", "0x1", "inf"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        assert_false(numeral_is_valid(texts[i]));
    }
}

static void rounding_agrees_with_the_c_library(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_auto(Ratio) ratio;
    mpq_init(ratio);
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autofree char *numeral =
            g_strdup_printf("%u.%u%ue%d", g_rand_int(random), g_rand_int(random),
                            g_rand_int(random), g_rand_int_range(random, -40, 40));
        assert_true(numeral_parse(ratio, NULL, numeral));
        Number real = {.real = g_ascii_strtod(numeral, NULL)};
        assert_true(ratio_to_double(ratio) == real.real);

        g_autoptr(GString) ours = g_string_new(NULL);
        numeral_append_significant(ours, &real, 4);
        g_autofree char *theirs = real.real >= 1e4 && real.real < 1e15
                                      ? g_strdup_printf("%.0f", round(real.real))
                                      : g_strdup_printf("%.3e", real.real);
        assert_true(g_ascii_strtod(ours->str, NULL) == g_ascii_strtod(theirs, NULL));
    }
}

static void normalizing_in_stretches_equals_normalizing_whole(G_GNUC_UNUSED void **state) {
    const char *pieces[] = {"a",      "e",      " ",      "=",      "ɛ",      "é",
                            "\u0301", "\u0303", "\u0323", "\u0338", "\u0361", "\u1100",
                            "\u1161", "\u11A8", "\u212B", "α"};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, 9); i > 0; i--) {
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        }
        g_autofree char *whole = g_utf8_normalize(text->str, -1, G_NORMALIZE_NFC);
        g_autofree char *ours = text_normalize(g_strdup(text->str));
        assert_string_equal(ours, whole);
    }
}

static char *decode(const char *bytes, size_t size, const char *encoding, GError **error) {
    return file_decode(g_bytes_new(bytes, size), "f", encoding, error);
}

static void bytes_become_text_without_guessing(G_GNUC_UNUSED void **state) {
    g_autoptr(GError) error = NULL;
    g_autofree char *marked = decode("\xFF\xFE"
                                     "a\0\r\0\n\0\x59\x02",
                                     10, "Macintosh", &error);
    assert_string_equal(marked, "a\nə");
    g_autofree char *named = decode("\x8E\ra", 3, "Macintosh", &error);
    assert_string_equal(named, "é\na");
    assert_null(decode("a\rb\r\n\x8E", 6, NULL, &error));
    assert_true(g_str_has_prefix(error->message, "f:3: "));
    assert_null(decode("a\0b", 3, NULL, NULL));
    assert_null(decode("\xFF\xFE"
                       "a\0b",
                       5, NULL, NULL));
    assert_null(decode("a", 1, "no such encoding", NULL));
}

enum { ITEMS = 5000, FIRST_FAILURE = 3001 };

static bool count_or_fail(void *data, size_t item, G_GNUC_UNUSED unsigned worker, GError **error) {
    ((int *)data)[item]++;
    if (item == 0) {
        g_usleep(2000); /* long enough for the other threads to be started */
    }
    return item < FIRST_FAILURE || FAIL(error, "%zu", item);
}

static void parallel_jobs_report_their_first_failure(G_GNUC_UNUSED void **state) {
    g_autoptr(Run) run = run_new();
    for (run->threads = 1; run->threads <= 8; run->threads *= 2) {
        g_autofree int *visits = g_new0(int, ITEMS);
        g_autoptr(GError) error = NULL;
        assert_false(run_parallel(run, NULL, ITEMS, count_or_fail, visits, &error));
        assert_string_equal(error->message, "3001");
        for (size_t i = 0; i <= FIRST_FAILURE; i++) {
            assert_int_equal(visits[i], 1);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numerals_read_back_as_they_are_written),
        cmocka_unit_test(malformed_numerals_are_refused),
        cmocka_unit_test(rounding_agrees_with_the_c_library),
        cmocka_unit_test(normalizing_in_stretches_equals_normalizing_whole),
        cmocka_unit_test(bytes_become_text_without_guessing),
        cmocka_unit_test(parallel_jobs_report_their_first_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
