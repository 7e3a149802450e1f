/* Finds the supporters and blockers. Subcontexts are taken from the largest mask down, so that each
 * need only be compared with the blockers found before it. */
#include "base/error.h"
#include "base/vector.h"
#include "models/aml_count.h"
#include "models/masks.h"

enum { CHUNK = 16 }; /* blockers that are compared without a branch */

bool aml_may_continue(guint64 steps, const Subcontexts *subcontexts, const Run *run,
                      GError **error) {
    if (steps > AML_STEP_LIMIT) {
        return REFUSE(error,
                      "counting the pointers exactly, over %zu features and %zu subcontexts, is "
                      "past the work budget; choose fewer features with features:",
                      subcontexts->n_active, subcontexts->count);
    }
    return run_continues(run, error);
}

KERNEL guint32 *largest_first(const Subcontexts *subcontexts, size_t words) {
    size_t n = subcontexts->n_active;
    g_autofree guint32 *starts = g_new0(guint32, n + 2);
    for (size_t s = 0; s < subcontexts->count; s++) {
        starts[n - mask_size(&subcontexts->masks[s * words], words) + 1]++;
    }
    for (size_t i = 0; i < n; i++) {
        starts[i + 1] += starts[i];
    }
    guint32 *order = g_new0(guint32, subcontexts->count);
    for (size_t s = 0; s < subcontexts->count; s++) {
        order[starts[n - mask_size(&subcontexts->masks[s * words], words)]++] = s;
    }
    return order;
}

KERNEL bool sift(Frontier *frontier, const Subcontexts *subcontexts, size_t words, const Run *run,
                 GError **error) {
    g_autofree guint32 *order = largest_first(subcontexts, words);
    g_autofree guint64 *masks = g_new0(guint64, (subcontexts->count + CHUNK) * words);
    g_autofree LabelSet *labels = g_new0(LabelSet, subcontexts->count + CHUNK);
    size_t n_blockers = 0;
    for (size_t i = 0; i < subcontexts->count; i++) {
        guint32 s = order[i];
        const guint64 *mask = &subcontexts->masks[s * words];
        LabelSet above = 0;
        size_t first = 0;
        for (; first < n_blockers && !label_set_is_mixed(above); first += CHUNK) {
            for (size_t b = 0; b < CHUNK; b++) {
                LabelSet is_within = mask_is_within(mask, &masks[(first + b) * words], words);
                above |= labels[first + b] & -is_within;
            }
        }
        frontier->steps += first * words / 2;
        if (i % 1024 == 1023 && !aml_may_continue(frontier->steps, subcontexts, run, error)) {
            return false;
        }
        if (label_set_is_mixed(above)) {
            continue;
        }
        LabelSet own = label_set(subcontexts->labels[s]);
        if (above == 0 || above == own) {
            frontier->supporters[frontier->n_supporters++] = s;
        }
        if (above != own) {
            for (size_t w = 0; w < words; w++) {
                masks[n_blockers * words + w] = mask[w];
            }
            labels[n_blockers] = own;
            frontier->blockers[n_blockers] = s;
            frontier->blocked[n_blockers++] = above == 0 ? EVERY_LABEL : (guint32)above;
        }
    }
    frontier->n_blockers = n_blockers;
    return true;
}

VECTORIZED static bool sift_any(Frontier *frontier, const Subcontexts *subcontexts, const Run *run,
                                GError **error) {
    return subcontexts->n_words == 1
               ? sift(frontier, subcontexts, 1, run, error)
               : sift(frontier, subcontexts, subcontexts->n_words, run, error);
}

/* There are few labels, so a pass for each is faster than sorting. */
static void group_by_label(Frontier *frontier, const guint32 *labels) {
    guint32 *supporters = frontier->supporters;
    for (size_t end = 0; end < frontier->n_supporters;) {
        guint32 label = labels[supporters[end]];
        for (size_t i = end; i < frontier->n_supporters; i++) {
            guint32 supporter = supporters[i];
            supporters[i] = supporters[end];
            supporters[end] = supporter;
            end += labels[supporter] == label;
        }
    }
}

bool frontier_init(Frontier *frontier, const Subcontexts *subcontexts, const Run *run,
                   GError **error) {
    *frontier = (Frontier){.supporters = g_new(guint32, subcontexts->count),
                           .blockers = g_new(guint32, subcontexts->count),
                           .blocked = g_new(guint32, subcontexts->count)};
    if (!sift_any(frontier, subcontexts, run, error)) {
        return false;
    }
    group_by_label(frontier, subcontexts->labels);
    return true;
}

void frontier_clear(Frontier *frontier) {
    g_free(frontier->supporters);
    g_free(frontier->blockers);
    g_free(frontier->blocked);
}
