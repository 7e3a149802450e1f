#include "lexicon/tally.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

struct Tally {
    OutcomeSpace *space;
    Multiples scale; /* no counts: only the unit */
    size_t n_limbs;
    mp_limb_t limbs[]; /* for each supported choice: a Header, then the limbs of its count */
};

typedef struct {
    guint32 choice;
    guint32 n_limbs;
} Header;

enum { HEADER_LIMBS = sizeof(Header) / sizeof(mp_limb_t) };

static void add_atoms(OutcomeSpace *space, GArray *choices, const OutcomeFunction *data) {
    for (size_t r = 0; r < data->results->len; r++) {
        const Word *result = g_ptr_array_index(data->results, r);
        Choice choice = {result_label(result), word_ref(result), NULL};
        g_array_append_val(choices, choice);
        space->result_choices[r] = r;
    }
}

static void add_value(GArray *choices, Symbol feature, const FeatureValue *value) {
    Specification specification = {feature, value ? *value : (FeatureValue){0}};
    Word *word = word_new(NULL, NULL, &specification, value ? 1 : 0);
    Choice choice = {word_bundle_label(word), word, feature};
    g_array_append_val(choices, choice);
}

static void add_feature(OutcomeSpace *space, GArray *choices, const OutcomeFunction *data,
                        size_t factor) {
    const Feature *feature = g_ptr_array_index(data->result_features, factor);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (size_t v = 0; v < feature->n_values; v++) {
        add_value(choices, feature->name, &feature->values[v]);
        g_hash_table_insert(places, (gpointer)feature->values[v].spelling,
                            GSIZE_TO_POINTER(choices->len));
    }
    for (size_t r = 0; r < data->results->len; r++) {
        const FeatureValue *value = word_value(g_ptr_array_index(data->results, r), feature->name);
        gpointer spelling = value ? (gpointer)value->spelling : NULL;
        if (!g_hash_table_contains(places, spelling)) {
            add_value(choices, feature->name, value);
            g_hash_table_insert(places, spelling, GSIZE_TO_POINTER(choices->len));
        }
        space->result_choices[r * space->n_factors + factor] =
            GPOINTER_TO_SIZE(g_hash_table_lookup(places, spelling)) - 1;
    }
}

OutcomeSpace *outcome_space_new(const OutcomeFunction *data) {
    OutcomeSpace *space = g_atomic_rc_box_new0(OutcomeSpace);
    space->has_atoms = data->result_features->len == 0;
    space->n_factors = space->has_atoms ? 1 : data->result_features->len;
    space->factor_starts = g_new0(size_t, space->n_factors + 1);
    space->result_choices = g_new(size_t, data->results->len * space->n_factors);
    GArray *choices = g_array_new(false, false, sizeof(Choice));
    for (size_t f = 0; f < space->n_factors; f++) {
        if (space->has_atoms) {
            add_atoms(space, choices, data);
        } else {
            add_feature(space, choices, data, f);
        }
        space->factor_starts[f + 1] = choices->len;
    }
    space->n_choices = choices->len;
    space->choices = (Choice *)g_array_free(choices, false);
    return space;
}

static void outcome_space_clear(gpointer self) {
    OutcomeSpace *space = self;
    for (size_t c = 0; c < space->n_choices; c++) {
        word_unref(space->choices[c].word);
    }
    g_free(space->choices);
    g_free(space->factor_starts);
    g_free(space->result_choices);
}

void outcome_space_unref(OutcomeSpace *space) {
    g_atomic_rc_box_release_full(space, outcome_space_clear);
}

Symbol *outcome_space_headings(const OutcomeSpace *space, const char *first) {
    Symbol *headings = g_new(Symbol, space->n_choices + 1);
    headings[0] = symbol(first);
    for (size_t c = 0; c < space->n_choices; c++) {
        const Choice *choice = &space->choices[c];
        bool is_unspecified = choice->feature && choice->word->n_specifications == 0;
        headings[c + 1] = is_unspecified ? unspecified_label(choice->feature) : choice->label;
    }
    return headings;
}

Symbol outcome_space_label(const OutcomeSpace *space, const Word *result) {
    if (space->has_atoms) {
        return result_label(result);
    }
    g_autofree Specification *ordered = g_new(Specification, space->n_factors);
    size_t count = 0;
    for (size_t f = 0; f < space->n_factors; f++) {
        Symbol feature = space->choices[space->factor_starts[f]].feature;
        const FeatureValue *value = word_value(result, feature);
        if (value) {
            ordered[count++] = (Specification){feature, *value};
        }
    }
    if (count == 0 || count < result->n_specifications) {
        return result_label(result);
    }
    g_autoptr(GString) label = g_string_new(NULL);
    specifications_append(label, ordered, count);
    return symbol(label->str);
}

void multiples_init(Multiples *multiples, size_t length) {
    multiples->counts = g_new(mpz_t, length);
    multiples->length = length;
    for (size_t i = 0; i < length; i++) {
        mpz_init(multiples->counts[i]);
    }
    mpq_init(multiples->unit);
    mpq_set_ui(multiples->unit, 1, 1);
    multiples->is_exact = true;
}

static mpq_srcptr as_ratio(mpq_ptr scratch, const Number *number) {
    if (number->is_exact) {
        return number->ratio;
    }
    mpq_set_d(scratch, number->real);
    return scratch;
}

void multiples_init_numbers(Multiples *multiples, const Number *numbers, size_t length) {
    multiples_init(multiples, length);
    mpz_ptr denominator = mpq_denref(multiples->unit);
    g_auto(Ratio) scratch;
    mpq_init(scratch);
    for (size_t i = 0; i < length; i++) {
        mpz_lcm(denominator, denominator, mpq_denref(as_ratio(scratch, &numbers[i])));
        multiples->is_exact &= numbers[i].is_exact;
    }
    for (size_t i = 0; i < length; i++) {
        mpq_srcptr ratio = as_ratio(scratch, &numbers[i]);
        mpz_divexact(multiples->counts[i], denominator, mpq_denref(ratio));
        mpz_mul(multiples->counts[i], multiples->counts[i], mpq_numref(ratio));
    }
}

void multiples_init_reals(Multiples *multiples, const double *reals, size_t length) {
    multiples_init(multiples, length);
    multiples->is_exact = false;
    int least = DBL_MANT_DIG;
    for (size_t i = 0; i < length; i++) {
        int exponent;
        frexp(reals[i], &exponent);
        least = MIN(least, exponent);
    }
    for (size_t i = 0; i < length; i++) {
        if (reals[i] != 0) {
            int exponent;
            mpz_set_d(multiples->counts[i], ldexp(frexp(reals[i], &exponent), DBL_MANT_DIG));
            mpz_mul_2exp(multiples->counts[i], multiples->counts[i], exponent - least);
        }
    }
    mpq_div_2exp(multiples->unit, multiples->unit, DBL_MANT_DIG - least);
}

void multiples_clear(Multiples *multiples) {
    for (size_t i = 0; i < multiples->length; i++) {
        mpz_clear(multiples->counts[i]);
    }
    g_free(multiples->counts);
    mpq_clear(multiples->unit);
}

void multiples_scale(Multiples *multiples, const Multiples *other) {
    mpq_mul(multiples->unit, multiples->unit, other->unit);
    multiples->is_exact &= other->is_exact;
}

static void keep_exactness(Number *number, const Multiples *multiples) {
    if (!multiples->is_exact) {
        number_set_real(number, number_to_double(number));
    }
}

void multiples_number(Number *result, const Multiples *multiples, mpz_srcptr count) {
    mpq_ptr ratio = number_ratio(result);
    mpq_set_z(ratio, count);
    mpq_mul(ratio, ratio, multiples->unit);
    keep_exactness(result, multiples);
}

Distribution *tally_choices(const OutcomeSpace *space, const Multiples *supports) {
    size_t n_limbs = 0;
    for (size_t c = 0; c < space->n_choices; c++) {
        size_t size = mpz_size(supports->counts[c]);
        n_limbs += size == 0 ? 0 : HEADER_LIMBS + size;
    }
    Tally *tally = g_malloc(sizeof(Tally) + n_limbs * sizeof(mp_limb_t));
    tally->space = g_atomic_rc_box_acquire((OutcomeSpace *)space);
    tally->n_limbs = n_limbs;
    multiples_init(&tally->scale, 0);
    multiples_scale(&tally->scale, supports);
    mp_limb_t *next = tally->limbs;
    for (size_t c = 0; c < space->n_choices; c++) {
        Header header = {c, mpz_size(supports->counts[c])};
        if (header.n_limbs > 0) {
            memcpy(next, &header, sizeof header);
            mpn_copyi(next + HEADER_LIMBS, mpz_limbs_read(supports->counts[c]), header.n_limbs);
            next += HEADER_LIMBS + header.n_limbs;
        }
    }
    Distribution *distribution = distribution_new();
    g_clear_pointer(&distribution->factors, g_ptr_array_unref);
    distribution->tally = tally;
    return distribution;
}

Distribution *tally_results(const OutcomeSpace *space, const Multiples *supports) {
    if (space->has_atoms) {
        return tally_choices(space, supports);
    }
    g_auto(Multiples) by_choice;
    multiples_init(&by_choice, space->n_choices);
    multiples_scale(&by_choice, supports);
    for (size_t r = 0; r < supports->length; r++) {
        for (size_t f = 0; f < space->n_factors && mpz_sgn(supports->counts[r]) != 0; f++) {
            mpz_ptr count = by_choice.counts[space->result_choices[r * space->n_factors + f]];
            mpz_add(count, count, supports->counts[r]);
        }
    }
    return tally_choices(space, &by_choice);
}

void tally_free(Tally *tally) {
    outcome_space_unref(tally->space);
    multiples_clear(&tally->scale);
    g_free(tally);
}

size_t tally_bytes(const Tally *tally) {
    return tally->n_limbs * sizeof(mp_limb_t);
}

/* The count of every choice, as read-only views of the tally's limbs. Free only the array. */
static mpz_t *view_counts(const Tally *tally) {
    mpz_t *counts = g_new(mpz_t, tally->space->n_choices);
    const mp_limb_t *next = tally->limbs;
    for (size_t c = 0; c < tally->space->n_choices; c++) {
        Header header = {0};
        if (next < tally->limbs + tally->n_limbs) {
            memcpy(&header, next, sizeof header);
        }
        if (header.choice == c && header.n_limbs > 0) {
            mpz_roinit_n(counts[c], next + HEADER_LIMBS, header.n_limbs);
            next += HEADER_LIMBS + header.n_limbs;
        } else {
            static const mp_limb_t zero = 0;
            mpz_roinit_n(counts[c], &zero, 0);
        }
    }
    return counts;
}

static void sum_factor(mpz_ptr total, const Tally *tally, mpz_t *counts, size_t factor) {
    const size_t *starts = tally->space->factor_starts;
    mpz_set_ui(total, 0);
    for (size_t c = starts[factor]; c < starts[factor + 1]; c++) {
        mpz_add(total, total, counts[c]);
    }
}

static void share(Number *result, const Tally *tally, mpz_srcptr count, mpz_srcptr total,
                  size_t n_choices) {
    mpq_ptr ratio = number_ratio(result);
    if (mpz_sgn(total) == 0) {
        mpq_set_ui(ratio, 1, n_choices);
    } else {
        mpq_set_num(ratio, count);
        mpq_set_den(ratio, total);
        mpq_canonicalize(ratio);
    }
    keep_exactness(result, &tally->scale);
}

/* Sets `chosen` to the `most` choices of a range with the greatest counts, or to all of it. */
static size_t choose_greatest(size_t *chosen, mpz_t *counts, size_t start, size_t end,
                              size_t most) {
    bool takes_all = most >= end - start;
    size_t count = 0;
    for (size_t c = start; c < end; c++) {
        size_t place = count;
        for (; !takes_all && place > 0 && mpz_cmp(counts[c], counts[chosen[place - 1]]) > 0;
             place--) {
            chosen[place] = chosen[place - 1];
        }
        chosen[place] = c;
        count = MIN(count + 1, most);
    }
    return count;
}

void tally_unpack(const Tally *tally, size_t most, Distribution *distribution) {
    const OutcomeSpace *space = tally->space;
    g_autofree mpz_t *counts = view_counts(tally);
    g_autofree size_t *chosen = g_new(size_t, space->n_choices + 1);
    g_auto(Integer) total;
    mpz_init(total);
    for (size_t f = 0; f < space->n_factors; f++) {
        Factor *factor = distribution_add_factor(distribution);
        size_t start = space->factor_starts[f], end = space->factor_starts[f + 1];
        sum_factor(total, tally, counts, f);
        size_t n_chosen = choose_greatest(chosen, counts, start, end, most);
        for (size_t i = 0; i < n_chosen; i++) {
            const Choice *choice = &space->choices[chosen[i]];
            Outcome *outcome = factor_add(factor, choice->label, &choice->word, 1);
            multiples_number(&outcome->support, &tally->scale, counts[chosen[i]]);
            share(&outcome->probability, tally, counts[chosen[i]], total, end - start);
        }
    }
}

GPtrArray *tally_leaders(const Tally *tally) {
    const OutcomeSpace *space = tally->space;
    g_autofree mpz_t *counts = view_counts(tally);
    GPtrArray *all = g_ptr_array_new_full(space->n_factors, (GDestroyNotify)g_ptr_array_unref);
    for (size_t f = 0; f < space->n_factors; f++) {
        GPtrArray *leaders = g_ptr_array_new();
        size_t best = space->factor_starts[f];
        for (size_t c = best; c < space->factor_starts[f + 1]; c++) {
            int order = mpz_cmp(counts[c], counts[best]);
            if (order > 0) {
                g_ptr_array_set_size(leaders, 0);
                best = c;
            }
            if (order >= 0) {
                g_ptr_array_add(leaders, &space->choices[c]);
            }
        }
        g_ptr_array_add(all, leaders);
    }
    return all;
}

bool tally_find(const Tally *tally, Symbol label, Number *support, Number *probability) {
    const OutcomeSpace *space = tally->space;
    if (!space->has_atoms) {
        return false;
    }
    g_autofree mpz_t *counts = view_counts(tally);
    g_auto(Integer) count;
    g_auto(Integer) total;
    mpz_inits(count, total, NULL);
    size_t n_found = 0;
    for (size_t c = 0; c < space->n_choices; c++) {
        if (space->choices[c].label == label) {
            mpz_add(count, count, counts[c]);
            n_found++;
        }
    }
    if (n_found != 1) {
        return false;
    }
    sum_factor(total, tally, counts, 0);
    multiples_number(support, &tally->scale, count);
    share(probability, tally, count, total, space->n_choices);
    return true;
}
