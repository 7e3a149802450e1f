#include "ot/analysis/lineup.h"

#include <string.h>

#include "base/table.h"

static const Field *field_at_index(const Lineup *lineup, size_t index) {
    return &g_array_index(lineup->fields, Field, index);
}

/* The contenders' marks less each column's fewest, so that equal contests look equal. */
static GBytes *relative_marks(const Tableau *tableau, const Contenders *contenders) {
    size_t width = tableau->n_columns;
    Marks *marks = g_new(Marks, contenders->count * width);
    for (size_t j = 0; j < width; j++) {
        Marks fewest = UINT32_MAX;
        for (size_t k = 0; k < contenders->count; k++) {
            fewest = MIN(fewest, tableau_row(tableau, contenders->firsts[k])[j]);
        }
        for (size_t k = 0; k < contenders->count; k++) {
            marks[k * width + j] = tableau_row(tableau, contenders->firsts[k])[j] - fewest;
        }
    }
    return g_bytes_new_take(marks, contenders->count * width * sizeof(Marks));
}

/* Two rows, of which the first wins just where the ERC is met. */
static GBytes *erc_marks(const ErcSet *set, size_t erc) {
    size_t width = set->n_constraints;
    Marks *marks = g_new(Marks, 2 * width);
    for (size_t j = 0; j < width; j++) {
        marks[j] = bits_has(erc_l(set, erc), j);
        marks[width + j] = bits_has(erc_w(set, erc), j);
    }
    return g_bytes_new_take(marks, 2 * width * sizeof(Marks));
}

/* Each field's marks (GBytes). */
static GPtrArray *gather_contests(Lineup *lineup, GError **error) {
    const System *system = lineup->system;
    g_autoptr(GPtrArray) contests = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (size_t i = 0; i < system->disjunctions->count; i++) {
        g_ptr_array_add(contests, erc_marks(system->disjunctions, i));
    }
    g_autoptr(GHashTable) places = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    for (size_t t = 0; t < system->n_tableaux; t++) {
        Contenders *contenders = contenders_new(system->tableaux[t], error);
        if (contenders == NULL) {
            return NULL;
        }
        g_ptr_array_add(lineup->contenders, contenders);
        lineup->field_of[t] = NOT_FOUND;
        if (contenders->count < 2) {
            continue;
        }
        g_autoptr(GBytes) marks = relative_marks(system->tableaux[t], contenders);
        if (!g_hash_table_contains(places, marks)) {
            g_hash_table_insert(places, marks, GSIZE_TO_POINTER(contests->len));
            g_ptr_array_add(contests, g_bytes_ref(marks));
            g_array_append_val(lineup->spokesmen, t);
        }
        lineup->field_of[t] = GPOINTER_TO_SIZE(g_hash_table_lookup(places, marks));
    }
    return g_steal_pointer(&contests);
}

static size_t contest_rows(const Lineup *lineup, const GPtrArray *contests, size_t index) {
    return g_bytes_get_size(g_ptr_array_index(contests, index)) / sizeof(Marks) /
           lineup->system->n_constraints;
}

static Tableau *stack_contests(const Lineup *lineup, const GPtrArray *contests) {
    size_t n_rows = 0;
    for (size_t i = 0; i < contests->len; i++) {
        n_rows += contest_rows(lineup, contests, i);
    }
    Tableau *stack = tableau_new(symbol(""), n_rows, lineup->system->n_constraints);
    for (size_t j = 0; j < stack->n_columns; j++) {
        column_set(&stack->columns[j], &lineup->system->constraints[j]);
    }
    for (size_t i = 0, row = 0; i < contests->len; row += contest_rows(lineup, contests, i++)) {
        GBytes *marks = g_ptr_array_index(contests, i);
        memcpy(tableau_row(stack, row), g_bytes_get_data(marks, NULL), g_bytes_get_size(marks));
    }
    return stack;
}

static bool add_fields(Lineup *lineup, const GPtrArray *contests, GError **error) {
    const Tableau *stack = lineup->stack;
    size_t most = MAX(stack->n_candidates, stack->n_columns);
    g_autofree size_t *counting = g_new(size_t, most);
    for (size_t i = 0; i < most; i++) {
        counting[i] = i;
    }
    size_t bit = 0;
    for (size_t i = 0, row = 0; i < contests->len; i++) {
        size_t n_rows = contest_rows(lineup, contests, i);
        if (bit % WORD_BITS + n_rows > WORD_BITS) {
            bit = bits_words(bit) * WORD_BITS;
        }
        Field field = {.word = bit / WORD_BITS, .shift = bit % WORD_BITS};
        field.sieve = sieve_new(stack, counting + row, n_rows, counting, stack->n_columns, error);
        if (field.sieve == NULL) {
            return false;
        }
        field.mask = field.sieve->everyone[0] << field.shift;
        g_array_append_val(lineup->fields, field);
        bit += n_rows > WORD_BITS ? bits_words(n_rows) * WORD_BITS : n_rows;
        row += n_rows;
    }
    lineup->words = MAX(bits_words(bit), 1);
    return true;
}

static void map_fields(Lineup *lineup) {
    lineup->everyone = g_new0(Bits, lineup->words);
    lineup->lowest = g_new0(Bits, lineup->words);
    lineup->excluded = g_new0(Bits, lineup->words);
    lineup->field_at = g_new0(size_t, lineup->words * WORD_BITS);
    lineup->everyone[0] = lineup->lowest[0] = lineup->fields->len == 0; /* never empty */
    for (size_t i = 0; i < lineup->fields->len; i++) {
        const Field *field = field_at_index(lineup, i);
        size_t first = field->word * WORD_BITS + field->shift;
        for (size_t bit = first; bit < first + field->sieve->n_rows; bit++) {
            bits_add(lineup->everyone, bit);
            lineup->field_at[bit] = i;
        }
        if (field->sieve->words == 1) {
            bits_add(lineup->lowest, first);
        }
        bits_add(lineup->excluded, first + (i == 0));
    }
}

static void field_clear(void *field) {
    sieve_free(((Field *)field)->sieve);
}

Lineup *lineup_new(const System *system, GError **error) {
    g_autoptr(Lineup) lineup = g_new0(Lineup, 1);
    lineup->system = system_ref(system);
    lineup->contenders = g_ptr_array_new_with_free_func((GDestroyNotify)contenders_free);
    lineup->field_of = g_new(size_t, system->n_tableaux);
    lineup->spokesmen = g_array_new(false, false, sizeof(size_t));
    lineup->fields = g_array_new(false, false, sizeof(Field));
    g_array_set_clear_func(lineup->fields, field_clear);
    g_autoptr(GPtrArray) contests = gather_contests(lineup, error);
    if (contests == NULL) {
        return NULL;
    }
    lineup->stack = stack_contests(lineup, contests);
    if (!add_fields(lineup, contests, error)) {
        return NULL;
    }
    map_fields(lineup);
    return g_steal_pointer(&lineup);
}

void lineup_free(Lineup *lineup) {
    if (lineup == NULL) {
        return;
    }
    system_unref(lineup->system);
    g_ptr_array_unref(lineup->contenders);
    g_array_unref(lineup->fields);
    g_array_unref(lineup->spokesmen);
    g_clear_pointer(&lineup->stack, tableau_unref);
    g_free(lineup->field_of);
    g_free(lineup->everyone);
    g_free(lineup->lowest);
    g_free(lineup->field_at);
    g_free(lineup->excluded);
    g_free(lineup);
}

/* Most fields are down to one survivor, and are skipped: no field is empty, so one subtraction
 * clears the first survivor of each. */
static Bits filter_word(const Lineup *lineup, size_t column, size_t word, Bits survivors,
                        size_t *work) {
    for (Bits open = survivors & (survivors - lineup->lowest[word]); open != 0; ++*work) {
        size_t bit = word * WORD_BITS + (size_t)__builtin_ctzll(open);
        const Field *field = field_at_index(lineup, lineup->field_at[bit]);
        Bits rivals = (survivors & field->mask) >> field->shift;
        Bits best = 0;
        sieve_filter(field->sieve, column, &rivals, &best);
        survivors ^= (rivals ^ best) << field->shift;
        open &= ~field->mask;
    }
    return survivors;
}

bool lineup_filter(const Lineup *lineup, size_t column, const Bits *survivors, Bits *best,
                   size_t *work) {
    bool eliminates = false;
    for (size_t word = 0; word < lineup->words;) {
        if (lineup->lowest[word] != 0) {
            best[word] = filter_word(lineup, column, word, survivors[word], work);
            eliminates |= best[word] != survivors[word];
            word++;
        } else {
            const Sieve *sieve = field_at_index(lineup, lineup->field_at[word * WORD_BITS])->sieve;
            eliminates |= sieve_filter(sieve, column, survivors + word, best + word);
            word += sieve->words;
        }
    }
    *work += lineup->words;
    if (eliminates && lineup_is_excluded(lineup, best)) {
        memcpy(best, lineup->excluded, lineup->words * sizeof(Bits));
    }
    return eliminates;
}

bool lineup_is_excluded(const Lineup *lineup, const Bits *survivors) {
    for (size_t i = 0; i < lineup->system->disjunctions->count; i++) {
        if (!bits_has(survivors, 2 * i)) {
            return true;
        }
    }
    return false;
}

void lineup_choose(const Lineup *lineup, Bits *survivors, size_t tableau, size_t class) {
    const Field *field = field_at_index(lineup, lineup->field_of[tableau]);
    for (size_t w = 0; w < field->sieve->words; w++) {
        survivors[field->word + w] &= ~(field->sieve->everyone[w] << field->shift);
    }
    bits_add(survivors + field->word, field->shift + class);
}

size_t lineup_survivor(const Lineup *lineup, const Bits *survivors, size_t tableau) {
    if (lineup->field_of[tableau] == NOT_FOUND) {
        return 0;
    }
    const Field *field = field_at_index(lineup, lineup->field_of[tableau]);
    return bits_next(survivors + field->word, field->sieve->words, field->shift) - field->shift;
}
