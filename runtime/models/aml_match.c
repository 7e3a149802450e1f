#include "models/aml_match.h"

#include <string.h>

#include "base/vector.h"
#include "models/masks.h"

/* A block has several vectors of rows, which share the loading of each test. */
enum { VECTOR_LANES = 16, VECTORS = 4, LANES = VECTORS * VECTOR_LANES, LANE_BITS = 16 };

typedef guint16 Lanes __attribute__((vector_size(VECTOR_LANES * 2), aligned(2)));

/* A feature with more than 2^16 values has a second column, for the high halves of its codes. */
struct Columns {
    const Store *store;
    size_t n_blocks;
    size_t n_columns;
    size_t *starts;  /* feature f has the columns from [f] up to [f + 1] */
    guint16 *halves; /* block by block, then column by column, LANES rows each */
};

Columns *columns_new(const Store *store) {
    Columns *columns = g_new0(Columns, 1);
    columns->store = store;
    columns->n_blocks = (store->n_rows + LANES - 1) / LANES;
    columns->starts = g_new0(size_t, store->n_features + 1);
    for (size_t f = 0; f < store->n_features; f++) {
        columns->n_columns += store->features[f].values->len > G_MAXUINT16 ? 2 : 1;
        columns->starts[f + 1] = columns->n_columns;
    }
    columns->halves = g_new0(guint16, columns->n_blocks * columns->n_columns * LANES);
    for (size_t row = 0; row < store->n_rows; row++) {
        for (size_t f = 0; f < store->n_features; f++) {
            guint32 code = store_row(store, row)[f];
            for (size_t c = columns->starts[f]; c < columns->starts[f + 1]; c++) {
                columns->halves[(row / LANES * columns->n_columns + c) * LANES + row % LANES] =
                    code;
                code >>= LANE_BITS;
            }
        }
    }
    return columns;
}

void columns_free(Columns *columns) {
    g_free(columns->starts);
    g_free(columns->halves);
    g_free(columns);
}

/* For each row, the mask of its matches on up to LANE_BITS features. */
VECTORIZED static void match_group(guint32 *matches, const Columns *columns, const guint32 *target,
                                   const guint32 *features, size_t n_features) {
    struct {
        Lanes half, bit;
        size_t offset;
    } tests[2 * LANE_BITS];
    size_t n_tests = 0;
    for (size_t i = 0; i < n_features; i++) {
        guint32 code = target[features[i]];
        for (size_t c = columns->starts[features[i]]; c < columns->starts[features[i] + 1]; c++) {
            tests[n_tests].half = (Lanes){0} + (guint16)code;
            tests[n_tests].bit = (Lanes){0} + (guint16)(1U << i);
            tests[n_tests++].offset = c * LANES;
            code >>= LANE_BITS;
        }
    }
    Lanes all = (Lanes){0} + (guint16)((1U << n_features) - 1);
    size_t stride = columns->n_columns * LANES, n_blocks = columns->n_blocks;
    const guint16 *block = columns->halves;
    for (size_t b = 0; b < n_blocks; b++, block += stride) {
        Lanes mismatches[VECTORS] = {0};
        for (size_t t = 0; t < n_tests; t++) {
            const Lanes *halves = (const Lanes *)(block + tests[t].offset);
#pragma GCC unroll 4
            for (size_t v = 0; v < VECTORS; v++) {
                mismatches[v] |= ~(Lanes)(halves[v] == tests[t].half) & tests[t].bit;
            }
        }
        guint16 lanes[LANES];
#pragma GCC unroll 4
        for (size_t v = 0; v < VECTORS; v++) {
            ((Lanes *)lanes)[v] = all ^ mismatches[v];
        }
#pragma GCC unroll 4
        for (size_t lane = 0; lane < LANES; lane++) {
            matches[b * LANES + lane] = lanes[lane];
        }
    }
}

static guint64 *match_all(guint32 *scratch, const Columns *columns, const guint32 *target,
                          const guint32 *active, size_t n_active) {
    size_t words = mask_words(n_active), n_rows = columns->store->n_rows;
    guint64 *masks = g_new0(guint64, n_rows * words);
    for (size_t first = 0; first < n_active; first += LANE_BITS) {
        match_group(scratch, columns, target, active + first, MIN(LANE_BITS, n_active - first));
        for (size_t row = 0; row < n_rows; row++) {
            masks[row * words + first / 64] |= (guint64)scratch[row] << (first % 64);
        }
    }
    return masks;
}

/* Gives each row, as its slot, the first row with the same mask. */
KERNEL void find_slots(Subcontexts *found, const guint64 *masks, size_t n_rows, size_t words) {
    unsigned bits = g_bit_storage(n_rows) + 1;
    g_autofree guint32 *table = g_new0(guint32, (size_t)1 << bits);
    for (size_t row = 0; row < n_rows; row++) {
        const guint64 *mask = &masks[row * words];
        guint64 hash = 0;
        for (size_t w = 0; w < words; w++) {
            hash = (hash ^ mask[w] ^ mask[w] >> 29) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
        }
        size_t place = hash >> (64 - bits);
        while (table[place] != 0 &&
               memcmp(&masks[(table[place] - 1) * words], mask, words * sizeof *mask) != 0) {
            place = (place + 1) & (((size_t)1 << bits) - 1);
        }
        if (table[place] == 0) {
            table[place] = row + 1;
            if (mask_size(mask, words) == found->n_active) {
                found->identical_slot = row;
            }
        }
        found->row_slots[row] = table[place] - 1;
    }
}

VECTORIZED static void hash_masks(Subcontexts *found, const guint64 *masks, size_t n_rows) {
    if (found->n_words == 1) {
        find_slots(found, masks, n_rows, 1);
    } else {
        find_slots(found, masks, n_rows, found->n_words);
    }
}

/* Few outcomes have a byte each in a slot's set, so that a row is marked without reading the set
 * first. That is the costliest step of most answers, and this way takes half the time. */
static bool has_few_outcomes(const Store *store) {
    return store->data->results->len <= sizeof(LabelSet);
}

/* The outcomes of each slot's rows; 0 if it has none. */
static LabelSet *slot_outcomes(const Subcontexts *found, const Store *store) {
    LabelSet *outcomes = g_new0(LabelSet, found->n_slots);
    const guint32 *row_slots = found->row_slots, *results = store->results;
    size_t n_rows = store->n_rows;
    if (has_few_outcomes(store)) {
#pragma GCC unroll 8
        for (size_t row = 0; row < n_rows; row++) {
            ((guint8 *)&outcomes[row_slots[row]])[results[row]] = 1;
        }
    } else {
        for (size_t row = 0; row < n_rows; row++) {
            outcomes[row_slots[row]] |= label_set(results[row]);
        }
    }
    return outcomes;
}

static guint32 sole_outcome(LabelSet outcomes, const Store *store, guint32 if_mixed) {
    if (has_few_outcomes(store)) {
        guint32 first = __builtin_ctzll(GUINT64_FROM_LE(outcomes)) / 8;
        return (outcomes & (outcomes - 1)) != 0 ? if_mixed : first;
    }
    return label_set_is_mixed(outcomes) ? if_mixed : (guint32)outcomes;
}

/* Makes a subcontext of each slot that has rows. Without `row_masks`, a slot is its own mask. */
static void gather(Subcontexts *found, const Columns *columns, const guint64 *row_masks,
                   bool keeps_identical) {
    size_t n_rows = columns->store->n_rows, n_slots = found->n_slots, words = found->n_words;
    g_autofree LabelSet *outcomes = slot_outcomes(found, columns->store);
    if (!keeps_identical && found->identical_slot != G_MAXUINT32) {
        outcomes[found->identical_slot] = 0;
    }
    guint32 *slots = found->slots = g_new0(guint32, MIN(n_slots, n_rows + 1));
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t slot = 0; slot < n_slots - 1; slot++) {
        slots[count] = slot;
        count += outcomes[slot] != 0;
    }
    found->count = count;
    found->masks = g_new(guint64, count * words);
    found->labels = g_new(guint32, count);
    size_t n_results = columns->store->data->results->len;
    for (size_t s = 0; s < count; s++) {
        found->labels[s] = sole_outcome(outcomes[slots[s]], columns->store, n_results + s);
        for (size_t w = 0; w < words; w++) {
            found->masks[s * words + w] = row_masks ? row_masks[slots[s] * words + w] : slots[s];
        }
    }
}

void subcontexts_init(Subcontexts *found, const Columns *columns, const guint32 *target,
                      const guint32 *active, size_t n_active, const Absence *absence,
                      bool keeps_identical) {
    size_t n_rows = columns->store->n_rows;
    *found = (Subcontexts){.n_active = n_active,
                           .n_words = mask_words(n_active),
                           .row_slots = g_new(guint32, columns->n_blocks * LANES),
                           .identical_slot = G_MAXUINT32};
    g_autofree guint64 *row_masks = NULL;
    if (n_active <= LANE_BITS && (size_t)1 << n_active <= 8 * n_rows) {
        match_group(found->row_slots, columns, target, active, n_active);
        found->n_slots = (size_t)1 << n_active;
        found->identical_slot = found->n_slots - 1;
    } else {
        row_masks = match_all(found->row_slots, columns, target, active, n_active);
        hash_masks(found, row_masks, n_rows);
        found->n_slots = n_rows;
    }
    size_t absent_slot = found->n_slots++;
    for (size_t i = 0; i < absence->n_rows; i++) {
        if (mpz_sgn(absence->rows[i].remaining) == 0) {
            found->row_slots[absence->rows[i].row] = absent_slot;
        }
    }
    gather(found, columns, row_masks, keeps_identical);
}

void subcontexts_clear(Subcontexts *subcontexts) {
    g_free(subcontexts->masks);
    g_free(subcontexts->labels);
    g_free(subcontexts->slots);
    g_free(subcontexts->row_slots);
}
