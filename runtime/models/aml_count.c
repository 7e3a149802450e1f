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

    Counts sizes;
    Counts pointers;
    mpz_t term;

    guint64 steps;
    guint64 next_check;
    const Run *run;
    GError **error;
} Search;

/* The supracontexts that have the features chosen so far, and any of those undecided. The first
 * supporters and blockers of the lists are those that have every chosen feature. */
typedef struct {
    guint64 *undecided;
    guint32 n_supporters;
    guint32 n_blockers : 31;
    guint32 is_negative : 1; /* their pointers have been counted in excess, and are taken away */
} Node;

/* With so few, inclusion and exclusion takes fewer steps than branching. */
enum { FEW_BLOCKERS = 3 };

enum { STEPS_PER_CHECK = 1 << 22, STEPS_PER_NODE = 16, STEPS_PER_BIG_SUM = 16 };

static bool spend(Search *search, guint64 steps) {
    search->steps += steps;
    if (search->steps < search->next_check) {
        return true;
    }
    search->next_check = search->steps + STEPS_PER_CHECK;
    return aml_may_continue(search->steps, search->subcontexts, search->run, search->error);
}

KERNEL Wide get_wide(const mp_limb_t *limbs) {
    return (Wide)limbs[1] << 64 | limbs[0];
}

/* To the supporter at `place`, adds the pointers from those from `first` up to `end`, or takes them
 * away. `width` is that of the counts, or 0 if they are too wide for machine integers. */
KERNEL void add_pointers(Search *search, size_t place, size_t first, size_t end, bool is_negative,
                         size_t words, size_t width) {
    const guint64 *own = search->scratch;
    size_t to = search->supporters[place * (words + 1) + words];
    guint64 narrow = 0;
    Wide wide = 0;
    for (size_t j = first; j < end; j++) {
        const guint64 *other = &search->supporters[j * (words + 1)];
        unsigned common = mask_common(own, other, words);
        if (width == 1) {
            narrow += search->sizes.limbs[other[words]] << common;
        } else if (width == 2) {
            wide += get_wide(&search->sizes.limbs[2 * other[words]]) << common;
        } else {
            mpz_t size;
            mpz_mul_2exp(search->term, counts_view(size, search->sizes, other[words]), common);
            if (is_negative) {
                mpz_neg(search->term, search->term);
            }
            counts_add(search->pointers, to, search->term);
        }
    }
    mp_limb_t *sum = &search->pointers.limbs[to * width];
    if (width == 1) {
        *sum += is_negative ? -narrow : narrow;
    } else if (width == 2) {
        wide = get_wide(sum) + (is_negative ? -wide : wide);
        sum[0] = (mp_limb_t)wide;
        sum[1] = (mp_limb_t)(wide >> 64);
    }
}

/* Counts every subset of the undecided features. Linear counting has sizes of 1, and no pairs. */
KERNEL bool count_subsets(Search *search, Node node, size_t words, size_t width) {
    for (size_t i = 0; i < node.n_supporters; i++) {
        for (size_t w = 0; w < words; w++) {
            search->scratch[w] = search->supporters[i * (words + 1) + w] & node.undecided[w];
        }
        size_t first = search->is_linear ? i : 0;
        size_t end = search->is_linear ? i + 1 : node.n_supporters;
        add_pointers(search, i, first, end, node.is_negative, words, width);
        if (!spend(search,
                   (end - first) *
                       (words + (width == 0 ? STEPS_PER_BIG_SUM + search->pointers.width : 0)))) {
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
KERNEL guint64 *widest_blocker(const Search *search, size_t n_blockers, const guint64 *undecided,
                               size_t words) {
    guint64 best = 0;
    for (size_t b = 0; b < n_blockers; b++) {
        guint64 common = mask_common(&search->blockers[b * words], undecided, words);
        best = MAX(best, common << 32 | b);
    }
    return &search->blockers[(best & G_MAXUINT32) * words];
}

typedef bool (*Visit)(Search *search, Node node);

/* Counts as if there were no such blocker, and then takes away what lies within it. */
KERNEL bool exclude(Search *search, Node node, guint64 *blocker, size_t words, Visit visit) {
    guint64 *last = &search->blockers[--node.n_blockers * words];
    for (size_t w = 0; w < words; w++) {
        guint64 own = blocker[w];
        blocker[w] = last[w];
        last[w] = own;
    }
    const guint64 *undecided = node.undecided;
    node.undecided += 2 * words;
    for (size_t w = 0; w < words; w++) {
        node.undecided[w] = undecided[w];
    }
    if (!visit(search, node)) {
        return false;
    }
    for (size_t w = 0; w < words; w++) {
        node.undecided[w] = undecided[w] & last[w];
    }
    node.is_negative = !node.is_negative;
    return visit(search, node);
}

/* Counts apart the supracontexts whose first feature outside the blocker is each of `to_try`. */
KERNEL bool branch(Search *search, Node node, const guint64 *to_try, size_t words, Visit visit) {
    Node next = {node.undecided + 2 * words, .is_negative = node.is_negative};
    for (size_t w = 0; w < words; w++) {
        for (guint64 rest = to_try[w]; rest != 0; rest &= rest - 1) {
            size_t feature = w * 64 + __builtin_ctzll(rest);
            node.undecided[w] &= ~(rest & -rest);
            for (size_t v = 0; v < words; v++) {
                next.undecided[v] = node.undecided[v];
            }
            next.n_supporters =
                keep_with(search->supporters, node.n_supporters, words + 1, feature);
            next.n_blockers = keep_with(search->blockers, node.n_blockers, words, feature);
            if (!spend(search, ((guint64)node.n_supporters + node.n_blockers) * words) ||
                !visit(search, next)) {
                return false;
            }
        }
    }
    return true;
}

KERNEL bool count_node(Search *search, Node node, size_t words, Visit visit) {
    search->steps += STEPS_PER_NODE;
    if (node.n_blockers == 0) {
        size_t width = search->pointers.width;
        return width == 1   ? count_subsets(search, node, words, 1)
               : width == 2 ? count_subsets(search, node, words, 2)
                            : count_subsets(search, node, words, 0);
    }
    for (size_t w = 0; w < words; w++) {
        guint64 supported = 0;
        for (size_t i = 0; i < node.n_supporters; i++) {
            supported |= search->supporters[i * (words + 1) + w];
        }
        node.undecided[w] &= supported;
    }
    guint64 *blocker = widest_blocker(search, node.n_blockers, node.undecided, words);
    guint64 *to_try = node.undecided + words;
    for (size_t w = 0; w < words; w++) {
        to_try[w] = node.undecided[w] & ~blocker[w];
    }
    if (node.n_blockers <= FEW_BLOCKERS && mask_size(to_try, words) > 2) {
        return exclude(search, node, blocker, words, visit);
    }
    return branch(search, node, to_try, words, visit);
}

VECTORIZED static bool visit_narrow(Search *search, Node node) {
    return count_node(search, node, 1, visit_narrow);
}

VECTORIZED static bool visit_wide(Search *search, Node node) {
    return count_node(search, node, search->subcontexts->n_words, visit_wide);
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
    Visit visit = words == 1 ? visit_narrow : visit_wide;
    return spend(search, frontier->n_blockers * words) &&
           visit(search, (Node){search->undecided, end - first, n_blockers, false});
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

bool count_pointers(Counts pointers, const Subcontexts *subcontexts, const Frontier *frontier,
                    Counts sizes, bool is_linear, const Run *run, GError **error) {
    size_t words = subcontexts->n_words, count = frontier->n_supporters;
    g_auto(Counts) ones = counts_new(is_linear ? count : 0, pointers.width * GMP_NUMB_BITS);
    for (size_t i = 0; is_linear && i < count; i++) {
        ones.limbs[i * ones.width] = 1;
    }
    size_t depth = frontier->n_blockers + 1; /* each step down disposes of a blocker */
    g_autofree guint64 *supporters = g_new(guint64, count * (words + 1));
    g_autofree guint64 *blockers = g_new(guint64, frontier->n_blockers * words);
    g_autofree guint64 *masks = g_new(guint64, (2 * depth + 1) * words);
    Search search = {.subcontexts = subcontexts,
                     .supporters = supporters,
                     .blockers = blockers,
                     .undecided = masks + words,
                     .scratch = masks,
                     .is_linear = is_linear,
                     .sizes = is_linear ? ones : sizes,
                     .pointers = pointers,
                     .steps = frontier->steps,
                     .run = run,
                     .error = error};
    mpz_init(search.term);
    bool is_done = count_labels(&search, frontier);
    mpz_clear(search.term);
    return is_done;
}
