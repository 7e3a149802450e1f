#include "models/aml_count.h"

#include "base/vector.h"
#include "models/masks.h"

typedef unsigned __int128 Wide;

/* A list of masks is an array of items, each a mask and then one more word: for a supporter, its
 * place in the frontier. The search reorders the lists in place, so it needs no other memory. */
typedef struct {
    const Subcontexts *subcontexts;
    guint64 *supporters;
    guint64 *blockers;
    guint64 *undecided; /* two masks for each depth: the undecided features, and those to try */
    guint64 *scratch;   /* one mask */
    bool is_linear;

    /* Counts are machine integers if they are sure to fit, and otherwise GMP's. */
    Wide *small_sizes;
    Wide *small_pointers;
    mpz_t *sizes;
    mpz_t *pointers;
    mpz_t term;

    guint64 steps;
    guint64 next_check;
    const Run *run;
    GError **error;
} Search;

enum { STEPS_PER_CHECK = 1 << 22, STEPS_PER_NODE = 16, STEPS_PER_BIG_SUM = 16 };

static bool spend(Search *search, guint64 steps) {
    search->steps += steps;
    if (search->steps < search->next_check) {
        return true;
    }
    search->next_check = search->steps + STEPS_PER_CHECK;
    return aml_may_continue(search->steps, search->subcontexts, search->run, search->error);
}

/* Adds 2^exponent times the size of supporter `from` to the pointers of supporter `to`. */
KERNEL void add_pointers(Search *search, size_t to, size_t from, unsigned exponent, bool is_small) {
    if (is_small) {
        search->small_pointers[to] += search->small_sizes[from] << exponent;
    } else {
        mpz_mul_2exp(search->term, search->sizes[from], exponent);
        mpz_add(search->pointers[to], search->pointers[to], search->term);
    }
}

/* Counts every subset of the undecided features. Linear counting has sizes of 1, and no pairs. */
KERNEL bool count_subsets(Search *search, size_t n_supporters, const guint64 *undecided,
                          size_t words, bool is_small) {
    guint64 one_word;
    guint64 *own = words == 1 ? &one_word : search->scratch;
    for (size_t i = 0; i < n_supporters; i++) {
        const guint64 *item = &search->supporters[i * (words + 1)];
        for (size_t w = 0; w < words; w++) {
            own[w] = item[w] & undecided[w];
        }
        size_t place = item[words];
        add_pointers(search, place, place, mask_size(own, words), is_small);
        size_t n_pairs = search->is_linear ? 0 : i;
        for (size_t j = 0; j < n_pairs; j++) {
            const guint64 *other = &search->supporters[j * (words + 1)];
            unsigned common = mask_common(own, other, words);
            add_pointers(search, place, other[words], common, is_small);
            add_pointers(search, other[words], place, common, is_small);
        }
        if (!spend(search, (n_pairs + 1) * (words + (is_small ? 1 : STEPS_PER_BIG_SUM)))) {
            return false;
        }
    }
    return true;
}

/* Moves the items that have the feature to the front, and gives their number. */
KERNEL size_t keep_with(guint64 *items, size_t count, size_t stride, size_t feature) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool has_it = mask_has(&items[i * stride], feature);
        for (size_t w = 0; w < stride; w++) {
            guint64 displaced = items[kept * stride + w];
            items[kept * stride + w] = items[i * stride + w];
            items[i * stride + w] = displaced;
        }
        kept += has_it;
    }
    return kept;
}

/* The blocker that leaves the fewest undecided features to branch on. */
KERNEL const guint64 *widest_blocker(const Search *search, size_t n_blockers,
                                     const guint64 *undecided, size_t words) {
    guint64 best = 0;
    for (size_t b = 0; b < n_blockers; b++) {
        guint64 common = mask_common(&search->blockers[b * words], undecided, words);
        best = MAX(best, common << 32 | b);
    }
    return &search->blockers[(best & G_MAXUINT32) * words];
}

typedef bool (*Branch)(Search *search, size_t n_supporters, size_t n_blockers, guint64 *undecided);

/* The first supporters and blockers of the lists are those that have every feature chosen so far.
 */
KERNEL bool branch(Search *search, size_t n_supporters, size_t n_blockers, guint64 *undecided,
                   size_t words, Branch deeper) {
    for (size_t w = 0; w < words; w++) {
        guint64 supported = 0;
        for (size_t i = 0; i < n_supporters; i++) {
            supported |= search->supporters[i * (words + 1) + w];
        }
        undecided[w] &= supported;
    }
    if (n_blockers == 0) {
        return search->small_pointers
                   ? count_subsets(search, n_supporters, undecided, words, true)
                   : count_subsets(search, n_supporters, undecided, words, false);
    }
    const guint64 *blocker = widest_blocker(search, n_blockers, undecided, words);
    guint64 *to_try = undecided + words, *next = to_try + words;
    for (size_t w = 0; w < words; w++) {
        to_try[w] = undecided[w] & ~blocker[w];
    }
    for (size_t w = 0; w < words; w++) {
        for (guint64 rest = to_try[w]; rest != 0; rest &= rest - 1) {
            size_t feature = w * 64 + __builtin_ctzll(rest);
            undecided[w] &= ~(rest & -rest);
            for (size_t v = 0; v < words; v++) {
                next[v] = undecided[v];
            }
            size_t supporters = keep_with(search->supporters, n_supporters, words + 1, feature);
            size_t blockers = keep_with(search->blockers, n_blockers, words, feature);
            if (!spend(search, STEPS_PER_NODE + (n_supporters + n_blockers) * words) ||
                !deeper(search, supporters, blockers, next)) {
                return false;
            }
        }
    }
    return true;
}

VECTORIZED static bool branch_narrow(Search *search, size_t n_supporters, size_t n_blockers,
                                     guint64 *undecided) {
    return branch(search, n_supporters, n_blockers, undecided, 1, branch_narrow);
}

VECTORIZED static bool branch_wide(Search *search, size_t n_supporters, size_t n_blockers,
                                   guint64 *undecided) {
    return branch(search, n_supporters, n_blockers, undecided, search->subcontexts->n_words,
                  branch_wide);
}

static void copy_mask(guint64 *item, const Subcontexts *subcontexts, size_t s) {
    for (size_t w = 0; w < subcontexts->n_words; w++) {
        item[w] = subcontexts->masks[s * subcontexts->n_words + w];
    }
}

/* Counts for the supporters from `first` up to `end`, which are those of one label. */
static bool count_label(Search *search, const Frontier *frontier, size_t first, size_t end) {
    const Subcontexts *subcontexts = search->subcontexts;
    size_t words = subcontexts->n_words;
    for (size_t i = first; i < end; i++) {
        guint64 *item = &search->supporters[(i - first) * (words + 1)];
        copy_mask(item, subcontexts, frontier->supporters[i]);
        item[words] = i;
    }
    guint32 label = subcontexts->labels[frontier->supporters[first]];
    size_t n_blockers = 0;
    for (size_t b = 0; b < frontier->n_blockers; b++) {
        guint32 s = frontier->blockers[b], blocked = frontier->blocked[b];
        copy_mask(&search->blockers[n_blockers * words], subcontexts, s);
        n_blockers +=
            (blocked == label) | ((blocked == EVERY_LABEL) & (subcontexts->labels[s] != label));
    }
    for (size_t w = 0; w < words; w++) {
        search->undecided[w] = G_MAXUINT64;
    }
    Branch start = words == 1 ? branch_narrow : branch_wide;
    return spend(search, frontier->n_blockers * words) &&
           start(search, end - first, n_blockers, search->undecided);
}

static bool count_labels(Search *search, const Frontier *frontier) {
    const guint32 *labels = search->subcontexts->labels;
    for (size_t first = 0, end = 0; first < frontier->n_supporters; first = end) {
        while (end < frontier->n_supporters &&
               labels[frontier->supporters[end]] == labels[frontier->supporters[first]]) {
            end++;
        }
        if (!count_label(search, frontier, first, end)) {
            return false;
        }
    }
    return true;
}

/* The sizes as machine integers, or NULL if a count could overflow: one is at most 2^n_active times
 * the sum of the sizes. */
static Wide *small_sizes(mpz_t *sizes, size_t count, size_t n_active) {
    size_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits = MAX(bits, mpz_sizeinbase(sizes[i], 2));
    }
    if (n_active + bits + g_bit_storage(count) > 128) {
        return NULL;
    }
    Wide *small = g_new(Wide, count);
    for (size_t i = 0; i < count; i++) {
        small[i] = (Wide)mpz_getlimbn(sizes[i], 1) << 64 | mpz_getlimbn(sizes[i], 0);
    }
    return small;
}

bool count_pointers(mpz_t *pointers, const Subcontexts *subcontexts, const Frontier *frontier,
                    mpz_t *sizes, bool is_linear, const Run *run, GError **error) {
    G_STATIC_ASSERT(GMP_NUMB_BITS == 64);
    size_t words = subcontexts->n_words, count = frontier->n_supporters;
    size_t depth = MIN(subcontexts->n_active, frontier->n_blockers) + 1;
    g_auto(Multiples) ones;
    multiples_init(&ones, is_linear ? count : 0);
    for (size_t i = 0; i < ones.length; i++) {
        mpz_set_ui(ones.counts[i], 1);
    }
    sizes = is_linear ? ones.counts : sizes;

    g_autofree guint64 *supporters = g_new(guint64, count * (words + 1));
    g_autofree guint64 *blockers = g_new(guint64, frontier->n_blockers * words);
    g_autofree guint64 *masks = g_new(guint64, (2 * depth + 1) * words);
    g_autofree Wide *small = small_sizes(sizes, count, subcontexts->n_active);
    g_autofree Wide *small_pointers = small ? g_new0(Wide, count) : NULL;
    Search search = {.subcontexts = subcontexts,
                     .supporters = supporters,
                     .blockers = blockers,
                     .undecided = masks + words,
                     .scratch = masks,
                     .is_linear = is_linear,
                     .small_sizes = small,
                     .small_pointers = small_pointers,
                     .sizes = sizes,
                     .pointers = pointers,
                     .steps = frontier->steps,
                     .run = run,
                     .error = error};
    mpz_init(search.term);
    bool is_done = count_labels(&search, frontier);
    mpz_clear(search.term);
    for (size_t i = 0; small && i < count; i++) {
        mp_limb_t *limbs = mpz_limbs_write(pointers[i], 2);
        limbs[0] = (mp_limb_t)small_pointers[i];
        limbs[1] = (mp_limb_t)(small_pointers[i] >> 64);
        mpz_limbs_finish(pointers[i], 2);
    }
    return is_done;
}
