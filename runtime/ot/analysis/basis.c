#include "ot/analysis/basis.h"

#include <string.h>

#include "base/table.h"

ErcSet *erc_set_reduce(const ErcSet *set, const Run *run, GError **error) {
    g_autofree size_t *places = erc_set_by_strength(set);
    g_autoptr(ErcSet) kept = erc_set_new(set->n_constraints);
    for (size_t i = 0; i < set->count; i++) {
        if (run != NULL && !run_continues(run, error)) {
            return NULL;
        }
        if (!erc_set_entails(kept, erc_w(set, places[i]), erc_l(set, places[i]))) {
            erc_set_append(kept, set, places[i], 1);
        }
    }
    return g_steal_pointer(&kept);
}

static bool includes(const Bits *set, const Bits *part, size_t words) {
    for (size_t w = 0; w < words; w++) {
        if (part[w] & ~set[w]) {
            return false;
        }
    }
    return true;
}

/* Takes from `l` the Ls of the total residue: the unmet ERCs that lack some W of the fusion. */
static void drop_residue(const ErcSet *set, const Bits *placed, const Bits *w, Bits *l) {
    for (size_t i = 0; i < set->count; i++) {
        if (!erc_is_met(set, i, placed) && !includes(erc_w(set, i), w, set->words)) {
            for (size_t k = 0; k < set->words; k++) {
                l[k] &= ~erc_l(set, i)[k];
            }
        }
    }
}

static bool repeats_w(const ErcSet *set, size_t erc) {
    for (size_t i = 0; i < erc; i++) {
        if (memcmp(erc_w(set, i), erc_w(set, erc), set->words * sizeof(Bits)) == 0) {
            return true;
        }
    }
    return false;
}

typedef struct {
    size_t erc;
    size_t depth; /* how many constraints can stand above its Ws */
} Fusion;

/* Adds the fusion that holding back `held` leaves, unless it is known or its residue entails it. */
static void add_fusion(ErcSet *fusions, GArray *kept, const ErcSet *set, const Bits *held,
                       BasisKind kind) {
    size_t words = set->words;
    Bits *placed = g_newa(Bits, words);
    Bits *blocked = g_newa(Bits, words);
    erc_set_demote(set, held, placed);
    erc_set_blocked(set, placed, blocked);

    Fusion fusion = {erc_set_add(fusions), bits_count(placed, words)};
    Bits *w = erc_w(fusions, fusion.erc);
    Bits *l = erc_l(fusions, fusion.erc);
    for (size_t k = 0; k < words; k++) {
        w[k] = held[k] & ~blocked[k];
        l[k] = blocked[k];
    }
    drop_residue(set, placed, w, l);
    if (bits_count(l, words) == 0 || repeats_w(fusions, fusion.erc)) {
        fusions->count--;
        return;
    }
    if (kind == BASIS_INFORMATIVE) {
        memcpy(l, blocked, words * sizeof(Bits));
    }
    g_array_append_val(kept, fusion);
}

static int compare_fusions(const void *left, const void *right, void *data) {
    const Fusion *a = left;
    const Fusion *b = right;
    const ErcSet *fusions = data;
    if (a->depth != b->depth) {
        return a->depth < b->depth ? -1 : 1;
    }
    size_t first_a = bits_next(erc_w(fusions, a->erc), fusions->words, 0);
    size_t first_b = bits_next(erc_w(fusions, b->erc), fusions->words, 0);
    return first_a < first_b ? -1 : first_a > first_b;
}

ErcSet *basis_new(const ErcSet *set, BasisKind kind, const Run *run, GError **error) {
    g_autoptr(ErcSet) reduced = erc_set_reduce(set, run, error);
    if (reduced == NULL) {
        return NULL;
    }
    g_autoptr(ErcSet) fusions = erc_set_new(set->n_constraints);
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(Fusion));
    for (size_t i = 0; i < reduced->count; i++) {
        if (run != NULL && !run_continues(run, error)) {
            return NULL;
        }
        add_fusion(fusions, kept, reduced, erc_w(reduced, i), kind);
    }
    g_array_sort_with_data(kept, compare_fusions, fusions);
    ErcSet *basis = erc_set_new(set->n_constraints);
    for (size_t i = 0; i < kept->len; i++) {
        erc_set_append(basis, fusions, g_array_index(kept, Fusion, i).erc, 1);
    }
    return basis;
}

/* The unmet ERC with the fewest Ws that has all of `w` and blocks some of `wanted`. */
static size_t find_support(const ErcSet *set, const Bits *placed, const Bits *w,
                           const Bits *wanted) {
    size_t best = NOT_FOUND;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < set->count; i++) {
        if (!erc_is_met(set, i, placed) && bits_meet(erc_l(set, i), wanted, set->words) &&
            includes(erc_w(set, i), w, set->words) &&
            bits_count(erc_w(set, i), set->words) < fewest) {
            best = i;
            fewest = bits_count(erc_w(set, i), set->words);
        }
    }
    return best;
}

GArray *basis_support(const ErcSet *set, const ErcSet *basis, size_t erc) {
    Bits *placed = g_newa(Bits, set->words);
    g_autofree Bits *wanted = g_memdup2(erc_l(basis, erc), set->words * sizeof(Bits));
    erc_set_demote(set, erc_w(basis, erc), placed);
    drop_residue(set, placed, erc_w(basis, erc), wanted);
    GArray *support = g_array_new(false, false, sizeof(size_t));
    for (;;) {
        size_t found = find_support(set, placed, erc_w(basis, erc), wanted);
        if (found == NOT_FOUND) {
            return support;
        }
        g_array_append_val(support, found);
        for (size_t k = 0; k < set->words; k++) {
            wanted[k] &= ~erc_l(set, found)[k];
        }
    }
}
