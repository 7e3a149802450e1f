#include "ot/long_run.h"

enum { DEGREE_LIMIT = 200, LONG_RUN_COPIES = 1000 };

static void other_copies(mpq_ptr others, const Contest *contest, const LongRun *candidate) {
    const Order *order = contest->order;
    size_t block = order->block_of[candidate->group];
    mpq_set_ui(others, 0, 1);
    for (size_t g = order->block_starts[block]; g < order->block_starts[block + 1]; g++) {
        if (g != candidate->group || candidate->decider != NOT_FOUND) {
            mpq_add(others, others, order->sizes[g].ratio);
        }
    }
    if (candidate->decider != NOT_FOUND) {
        mpq_sub(others, others, contest->deciders[candidate->decider].copies);
        return;
    }
    for (size_t d = 0; d < contest->n_deciders; d++) {
        if (contest->deciders[d].group == candidate->group) {
            mpq_add(others, others, contest->deciders[d].copies);
        }
    }
}

bool long_run_find(LongRun *found, const Contest *contest) {
    const Order *order = contest->order;
    g_auto(Ratio) others;
    mpq_init(others);
    for (size_t g = 0; g < order->groups->size && !order_is_strata(order); g++) {
        size_t lower = bits_next(poset_below(order->groups, g), order->groups->words, 0);
        if (mpq_cmp_ui(order->sizes[g].ratio, LONG_RUN_COPIES, 1) <= 0 || lower == SIZE_MAX ||
            order->block_of[lower] != order->block_of[g]) {
            continue;
        }
        *found = (LongRun){g, NOT_FOUND, 0};
        for (size_t d = 0; d < contest->n_deciders; d++) {
            if (contest->deciders[d].group == g &&
                mpq_cmp_ui(contest->deciders[d].copies, DEGREE_LIMIT, 1) > 0) {
                found->decider = d;
            }
        }
        other_copies(others, contest, found);
        if (mpq_cmp_ui(others, DEGREE_LIMIT, 1) <= 0) {
            found->degree = mpz_get_ui(mpq_numref(others));
            return true;
        }
    }
    return false;
}

/* The orders of the group's block, with the run's copies not told apart. */
static bool count_block(mpz_ptr count, const Order *order, size_t group, size_t copies, Run *run,
                        GError **error) {
    Order alone = *order;
    alone.block_starts += order->block_of[group];
    alone.n_blocks = 1;
    if (!order_count(count, &alone, run, error)) {
        return false;
    }
    g_auto(Integer) shuffles;
    mpz_init(shuffles);
    mpz_fac_ui(shuffles, copies);
    mpz_divexact(count, count, shuffles);
    return true;
}

/* Multiplies by Lagrange's weight at x of the node i among 0..degree:
 * (-1)^(degree - i) C(x, i) C(x - i - 1, degree - i). */
static void weigh_node(mpz_ptr weight, mpz_srcptr x, size_t i, size_t degree) {
    g_auto(Integer) factor;
    mpz_init(factor);
    mpz_bin_ui(factor, x, i);
    mpz_mul(weight, weight, factor);
    mpz_sub_ui(factor, x, i + 1);
    mpz_bin_ui(factor, factor, degree - i);
    mpz_mul(weight, weight, factor);
    if ((degree - i) % 2) {
        mpz_neg(weight, weight);
    }
}

bool long_run_solve(Number *chances, size_t count, const Contest *contest, LongRun run_of_copies,
                    Solver solver, void *data, Run *run, GError **error) {
    enum { SHORTEST = 2 };
    const Order *order = contest->order;
    size_t group = run_of_copies.group, block = order->block_of[group];
    g_auto(Ratio) rest, copies, weight, total;
    g_auto(Integer) beyond;
    mpq_inits(rest, copies, weight, total, NULL);
    mpz_init(beyond);
    for (size_t g = order->block_starts[block]; g < order->block_starts[block + 1]; g++) {
        mpz_add(beyond, beyond, mpq_numref(order->sizes[g].ratio));
    }
    mpz_sub_ui(beyond, beyond, run_of_copies.degree);
    mpz_sub(mpq_numref(rest), mpq_numref(order->sizes[group].ratio), beyond);
    mpz_sub_ui(beyond, beyond, SHORTEST);

    Order shorter = *order;
    shorter.sizes = numbers_new(order->groups->size);
    for (size_t g = 0; g < order->groups->size; g++) {
        number_set(&shorter.sizes[g], &order->sizes[g]);
    }
    g_auto(Contest) sample;
    contest_init_part(&sample, contest, NULL);
    sample.order = &shorter;
    if (run_of_copies.decider != NOT_FOUND) {
        sample.deciders[run_of_copies.decider].copies = copies;
    }
    Number *sums = numbers_new(count);
    bool ok = true;
    for (size_t i = 0; ok && i <= run_of_copies.degree; i++) {
        mpq_set_ui(copies, SHORTEST + i, 1);
        mpq_add(shorter.sizes[group].ratio, rest, copies);
        ok = solver(data, &sample, error) &&
             count_block(mpq_numref(weight), &shorter, group, SHORTEST + i, run, error);
        weigh_node(mpq_numref(weight), beyond, i, run_of_copies.degree);
        mpq_add(total, total, weight);
        for (size_t c = 0; c < count; c++) {
            mpq_mul(chances[c].ratio, chances[c].ratio, weight);
            mpq_add(sums[c].ratio, sums[c].ratio, chances[c].ratio);
            mpq_set_ui(chances[c].ratio, 0, 1);
        }
    }
    for (size_t c = 0; ok && c < count; c++) {
        mpq_div(chances[c].ratio, sums[c].ratio, total);
    }
    numbers_free(sums, count);
    numbers_free(shorter.sizes, order->groups->size);
    return ok;
}
