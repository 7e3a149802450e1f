/* Natural classes, similarity, distance, changes and analogies, each against its definition. */
#include "tests/unit/unit.h"

#include <string.h>

#include "lexicon/segments/change.h"
#include "lexicon/segments/class.h"
#include "lexicon/segments/solve.h"
#include "tests/unit/random_segments.h"

enum { SEGMENTS = 9, FEATURES = 5, SETS = 1 << SEGMENTS };

/* Marks every set of segments that is an intersection of the sets above and below thresholds. */
static void close_by_intersection(bool *is_class, const Inventory *inventory) {
    is_class[SETS - 1] = true;
    for (size_t f = 0; f < FEATURES; f++) {
        for (int threshold = -1; threshold < 4; threshold++) {
            unsigned sides[2] = {0, 0};
            for (size_t s = 0; s < SEGMENTS; s++) {
                Level level = inventory_levels(inventory, s)[f];
                sides[level > threshold] |= level == LEVEL_UNDEFINED ? 0 : 1U << s;
            }
            Interval range = inventory->features[f].range;
            for (unsigned set = 0; set < SETS && threshold >= range.low && threshold < range.high;
                 set++) {
                is_class[set & sides[0]] |= is_class[set];
                is_class[set & sides[1]] |= is_class[set];
            }
        }
    }
}

static void similarity_counts_the_closed_sets(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Run) run = run_new();
    for (int trial = 0; trial < 200; trial++) {
        g_autoptr(Inventory) inventory = random_inventory(random, SEGMENTS, FEATURES);
        bool is_class[SETS] = {false};
        close_by_intersection(is_class, inventory);
        assert_true(similarity_prepare(inventory, run, NULL));
        for (unsigned pair = 0; pair < SEGMENTS * SEGMENTS; pair++) {
            unsigned both = 1U << pair / SEGMENTS | 1U << pair % SEGMENTS;
            Similarity plain = {0, 0};
            for (unsigned set = 1; set < SETS; set++) {
                plain.shared += is_class[set] && (set & both) == both;
                plain.total += is_class[set] && (set & both) != 0;
            }
            Similarity found = similarity_of(inventory, pair / SEGMENTS, pair % SEGMENTS);
            assert_int_equal(found.shared, plain.shared);
            assert_int_equal(found.total, plain.total);
        }
    }
}

static unsigned members_of(const Interval *natural_class, const Inventory *inventory) {
    unsigned set = 0;
    for (size_t s = 0; s < SEGMENTS; s++) {
        set |= (unsigned)class_contains(natural_class, inventory, s) << s;
    }
    return set;
}

static void descriptions_pick_out_the_same_members(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int trial = 0; trial < 500; trial++) {
        g_autoptr(Inventory) inventory = random_inventory(random, SEGMENTS, FEATURES);
        g_autofree Interval *smallest = class_new(inventory);
        g_autofree Interval *read = class_new(inventory);
        unsigned given = 1;
        class_of_segment(smallest, inventory, 0);
        for (int i = 0; i < trial % 3; i++) {
            Segment segment = g_rand_int_range(random, 0, SEGMENTS);
            class_add_segment(smallest, inventory, segment);
            given |= 1U << segment;
        }
        unsigned members = members_of(smallest, inventory);
        assert_int_equal(members & given, given);

        g_autoptr(GString) text = g_string_new(NULL);
        class_describe(text, smallest, inventory, NULL);
        assert_true(
            class_parse(read, inventory, g_string_truncate(text, text->len - 1)->str + 1, NULL));
        assert_int_equal(members_of(read, inventory), members);
        for (size_t f = 0; f < FEATURES; f++) {
            Interval needed = read[f];
            read[f] = INTERVAL_FREE;
            assert_true(needed.low == LEVEL_UNDEFINED || members_of(read, inventory) != members);
            read[f] = needed;
        }
    }
}

/* Tries every alignment. */
static void plain_distance(mpq_ptr least, const Inventory *inventory, Form a, Form b,
                           mpq_srcptr indel) {
    g_auto(Ratio) first;
    g_auto(Ratio) rest;
    mpq_inits(first, rest, NULL);
    mpq_set_ui(least, a.length + b.length == 0 ? 0 : 1000, 1);
    for (size_t step = 1; step < 4; step++) {
        size_t i = step % 2;
        size_t j = step / 2;
        if (i <= a.length && j <= b.length) {
            Pairing pairing = {i ? a.segments[0] : NO_SEGMENT, j ? b.segments[0] : NO_SEGMENT};
            pairing_cost(first, inventory, pairing, indel);
            plain_distance(rest, inventory, form_slice(a, i, a.length), form_slice(b, j, b.length),
                           indel);
            mpq_add(rest, rest, first);
            mpq_set(least, mpq_cmp(rest, least) < 0 ? rest : least);
        }
    }
}

static void check_alignment(const GArray *pairings, const Inventory *inventory, Form a, Form b,
                            mpq_srcptr indel, mpq_srcptr distance) {
    g_autoptr(GArray) inputs = segments_new();
    g_autoptr(GArray) outputs = segments_new();
    g_auto(Ratio) total;
    g_auto(Ratio) cost;
    mpq_inits(total, cost, NULL);
    for (size_t i = 0; i < pairings->len; i++) {
        Pairing pairing = g_array_index(pairings, Pairing, i);
        g_array_append_vals(inputs, &pairing.input, pairing.input != NO_SEGMENT);
        g_array_append_vals(outputs, &pairing.output, pairing.output != NO_SEGMENT);
        pairing_cost(cost, inventory, pairing, indel);
        mpq_add(total, total, cost);
    }
    assert_true(forms_equal(form_of(inputs), a) && forms_equal(form_of(outputs), b));
    assert_true(mpq_equal(total, distance));
}

static void distance_is_the_cheapest_alignment(G_GNUC_UNUSED void **state) {
    /* The third is too near 1/2 for doubles to tell two indels from one full substitution. */
    static const char *const indels[] = {"3/5", "0", "4999999999999999999/10000000000000000000",
                                         "1/4", "7"};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(Run) run = run_new();
    g_auto(Ratio) indel;
    g_auto(Ratio) found;
    g_auto(Ratio) plain;
    mpq_inits(indel, found, plain, NULL);
    for (size_t trial = 0; trial < 300; trial++) {
        g_autoptr(Inventory) inventory = random_inventory(random, 4, 1 + trial % 3);
        g_autofree char *first = random_text(random, 4, 0, 5);
        g_autofree char *second = random_text(random, 4, 0, 4);
        g_autoptr(GArray) a = parsed(inventory, first);
        g_autoptr(GArray) b = parsed(inventory, second);
        g_autoptr(GArray) pairings = pairings_new();
        mpq_set_str(indel, indels[trial % G_N_ELEMENTS(indels)], 10);
        assert_true(similarity_prepare(inventory, run, NULL));
        edit_distance(found, pairings, inventory, form_of(a), form_of(b), indel);
        plain_distance(plain, inventory, form_of(a), form_of(b), indel);
        assert_true(mpq_equal(found, plain));
        check_alignment(pairings, inventory, form_of(a), form_of(b), indel, plain);
    }
}

static void a_change_turns_its_input_into_its_output(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(Inventory) inventory = random_inventory(random, 3, 1);
    for (int trial = 0; trial < 5000; trial++) {
        g_autofree char *first = random_text(random, 2 + trial % 2, 0, 7);
        g_autofree char *second = random_text(random, 2 + trial % 2, 0, 7);
        g_autoptr(GArray) input = parsed(inventory, first);
        g_autoptr(GArray) output = parsed(inventory, second);
        g_autoptr(GArray) made = segments_new();
        g_autoptr(GString) atom = g_string_new(NULL);
        change_append_atom(atom, inventory, form_of(input), form_of(output));
        assert_int_equal(change_apply(made, inventory, atom->str, form_of(input), NULL),
                         CHANGE_APPLIED);
        assert_true(forms_equal(form_of(made), form_of(output)));
    }
}

/* Tries every way of cutting the rest into just so many pieces, of alternating kinds. */
static void cut_into(GHashTable *solutions, const char *a, const char *like, const char *other,
                     const char *d, int pieces) {
    if (pieces == 0) {
        if (*a == '\0' && *like == '\0' && *other == '\0') {
            g_hash_table_add(solutions, g_strdup(d));
        }
        return;
    }
    for (size_t same = 0; same <= strlen(a) && strncmp(a, like, same) == 0; same++) {
        for (size_t copied = 0; copied <= strlen(other); copied++) {
            g_autofree char *longer = g_strdup_printf("%s%.*s", d, (int)copied, other);
            cut_into(solutions, a + same, other + copied, like + same, longer, pieces - 1);
        }
    }
}

static void solutions_have_the_fewest_pieces(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(Run) run = run_new();
    size_t n_solved = 0;
    for (int trial = 0; trial < 300; trial++) {
        g_autofree char *a = random_text(random, 3, 0, 3);
        g_autofree char *b = random_text(random, 3, 0, 4);
        g_autofree char *c = random_text(random, 3, 0, 4);
        g_autoptr(GHashTable) plain = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (int pieces = 1; pieces <= 7 && g_hash_table_size(plain) == 0; pieces++) {
            cut_into(plain, a, b, c, "", pieces);
            cut_into(plain, a, c, b, "", pieces);
        }
        g_autoptr(GPtrArray) found = solve_analogy(a, b, c, run, NULL);
        assert_int_equal(found->len, g_hash_table_size(plain));
        for (size_t i = 0; i < found->len; i++) {
            assert_true(g_hash_table_remove(plain, g_ptr_array_index(found, i)));
        }
        n_solved += found->len > 0;
    }
    assert_in_range(n_solved, 100, 290);
}

static void ipa_tells_its_letters_apart(G_GNUC_UNUSED void **state) {
    g_autoptr(Inventory) ipa = inventory_ipa();
    g_autoptr(GArray) letters = segments_new();
    for (Segment s = 0; s < (Segment)ipa->n_segments; s++) {
        g_autoptr(GArray) alone = parsed(ipa, ipa->symbols[s]);
        assert_true(forms_equal(form_of(alone), (Form){&s, 1}));
        g_array_append_vals(letters, &s, g_utf8_strlen(ipa->symbols[s], -1) == 1);
    }
    g_autoptr(Inventory) plain =
        inventory_restrict(ipa, form_of(letters).segments, letters->len, NULL);
    g_autofree char *twins = inventory_twins(plain, 0);
    assert_string_equal(twins == NULL ? "" : twins, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(similarity_counts_the_closed_sets),
        cmocka_unit_test(descriptions_pick_out_the_same_members),
        cmocka_unit_test(distance_is_the_cheapest_alignment),
        cmocka_unit_test(a_change_turns_its_input_into_its_output),
        cmocka_unit_test(solutions_have_the_fewest_pieces),
        cmocka_unit_test(ipa_tells_its_letters_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
