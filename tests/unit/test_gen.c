/* GEN against closed-form counts, and its syllabifications against all placements of dots. */
#include "tests/unit/unit.h"

#include <string.h>

#include "ot/strings/gen.h"
#include "tests/unit/random_segments.h"

enum { SEGMENTS = 4 };

static size_t choose(size_t n, size_t k) {
    return k == 0 ? 1 : choose(n - 1, k - 1) * n / k;
}

static size_t power(size_t base, size_t exponent) {
    return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

static size_t closed_form(size_t length, const GenOptions *options, size_t n_epenthetic) {
    size_t count = 0;
    for (size_t d = 0; d <= MIN(options->deletions, length); d++) {
        size_t kept = length - d;
        for (size_t a = 0; a <= MIN(options->alterations, kept); a++) {
            for (size_t i = 0; i <= options->insertions; i++) {
                count += choose(length, d) * choose(kept, a) * power(SEGMENTS - 1, a) *
                         choose(kept + i, i) * power(n_epenthetic, i);
            }
        }
    }
    return count;
}

/* Checks that the correspondence spells the input and the form, and gives it as a text. */
static char *spell_correspondence(const Word *word, const char *input) {
    const Correspondence *correspondence = correspondence_in(word->correspondence);
    GString *spelling = g_string_new(NULL);
    const char *form = word->form;
    for (size_t i = 0; i < correspondence->n_pairings; i++) {
        Pairing pairing = correspondence->pairings[i];
        assert_true(pairing.input == NO_SEGMENT || *input++ == 'a' + pairing.input);
        assert_true(pairing.output == NO_SEGMENT || *form++ == 'a' + pairing.output);
        g_string_append_printf(spelling, "%d:%d ", pairing.input, pairing.output);
    }
    assert_true(*input == '\0' && *form == '\0');
    return g_string_free(spelling, FALSE);
}

static void counts_follow_the_closed_form(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Run) run = run_new();
    g_autoptr(Inventory) inventory = random_inventory(random, SEGMENTS, 2);
    for (int trial = 0; trial < 100; trial++) {
        g_autofree char *input = random_text(random, SEGMENTS, 0, 4);
        size_t n_epenthetic = trial % 3;
        bool is_epenthetic[SEGMENTS] = {n_epenthetic > 0, n_epenthetic > 1};
        GenOptions options = {.deletions = g_rand_int_range(random, 0, 6),
                              .insertions = g_rand_int_range(random, 0, 3),
                              .alterations = g_rand_int_range(random, 0, 3),
                              .is_epenthetic = is_epenthetic};
        g_autoptr(GPtrArray) words = gen_forms(symbol(input), inventory, &options, run, NULL);
        assert_int_equal(words->len, closed_form(strlen(input), &options, n_epenthetic));
        assert_string_equal(((const Word *)words->pdata[0])->form, input);
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (size_t i = 0; i < words->len; i++) {
            assert_true(g_hash_table_add(seen, spell_correspondence(words->pdata[i], input)));
        }
    }
}

/* The number of ways to cut a string of Cs and Vs into the listed syllables. */
static size_t count_parses(const char *skeleton, const char *const *syllables) {
    size_t count = *skeleton == '\0';
    for (const char *const *syllable = syllables; *syllable != NULL; syllable++) {
        if (g_str_has_prefix(skeleton, *syllable)) {
            count += count_parses(skeleton + strlen(*syllable), syllables);
        }
    }
    return count;
}

static void shapes_give_every_syllabification(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *shape, *syllables[7];
    } cases[] = {
        {"C?VC?", {"V", "CV", "VC", "CVC"}},
        {"(C)V(C)", {"V", "CV", "VC", "CVC"}},
        {"C{1,2}V(V|C)?", {"CV", "CCV", "CVV", "CCVV", "CVC", "CCVC"}},
        {"CV|VCC", {"CV", "VCC"}},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(Run) run = run_new();
    size_t in_all = 0;
    for (size_t trial = 0; trial < 100; trial++) {
        g_autoptr(Inventory) inventory = random_inventory(random, SEGMENTS, 1);
        g_autofree char *input = random_text(random, SEGMENTS, 1, 5);
        GenOptions options = {.deletions = trial % 3, .insertions = trial % 5 % 3};
        g_autoptr(GPtrArray) strings = gen_forms(symbol(input), inventory, &options, run, NULL);
        size_t expected = 0;
        for (size_t i = 0; i < strings->len; i++) {
            g_autofree char *skeleton = g_strdup(((const Word *)strings->pdata[i])->form);
            for (char *at = skeleton; *at != '\0'; at++) {
                *at = inventory_levels(inventory, *at - 'a')[0] == LEVEL_PLUS ? 'V' : 'C';
            }
            expected += count_parses(skeleton, cases[trial % G_N_ELEMENTS(cases)].syllables);
        }
        options.shape = cases[trial % G_N_ELEMENTS(cases)].shape;
        g_autoptr(GPtrArray) words = gen_forms(symbol(input), inventory, &options, run, NULL);
        assert_int_equal(words == NULL ? 0 : words->len, expected);
        in_all += expected;
    }
    assert_true(in_all > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_follow_the_closed_form),
        cmocka_unit_test(shapes_give_every_syllabification),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
