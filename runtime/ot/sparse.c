#include "ot/sparse.h"

#include <math.h>

#include "ot/budget.h"

/* Inclusion and exclusion over r rows has 2^r terms, so with this many every coefficient fits in
 * 128 bits. They are unsigned because what is summed on the way may wrap around. */
enum { ROW_LIMIT = 126, COLUMN_LIMIT = 128, COPIES_LIMIT = 4096 };

typedef unsigned __int128 Coefficient;
typedef unsigned __int128 Set;

#define ONLY(member) ((Set)1 << (member))
#define SET_FOR_EACH(member, set)                                                                  \
    for (Set rest_##member = (set), (member);                                                      \
         rest_##member && ((member) = set_first(rest_##member), true);                             \
         rest_##member &= rest_##member - 1)

static inline unsigned set_first(Set set) {
    return (uint64_t)set ? (unsigned)__builtin_ctzll((uint64_t)set)
                         : WORD_BITS + (unsigned)__builtin_ctzll((uint64_t)(set >> WORD_BITS));
}

static inline unsigned set_count(Set set) {
    return bits_in_word((Bits)set) + bits_in_word((Bits)(set >> WORD_BITS));
}

/* The chance that each of some rows has a column that has rung, among some columns. */
typedef struct {
    Set rows, columns;
    size_t length;
    Coefficient coefficients[]; /* of u^0, u^1, ... */
} Chance;

typedef struct {
    const Sieve *sieve;
    Set rows_of[COLUMN_LIMIT], columns_of[ROW_LIMIT];
    size_t copies[COLUMN_LIMIT];
    GHashTable *known; /* the set of Chance, for connected blocks */
    Budget *budget;
    size_t total;
    mpz_t unit;     /* the least common multiple of 1..total */
    Number *shares; /* unit / k */
    GArray *starts;
} Clocks;

static guint chance_hash(gconstpointer key) {
    const Chance *chance = key;
    Set mixed = chance->rows * UINT64_C(0x9e3779b97f4a7c15) + chance->columns;
    return (guint)(((uint64_t)mixed ^ (uint64_t)(mixed >> WORD_BITS) * 31) *
                       UINT64_C(0xbf58476d1ce4e5b9) >>
                   32);
}

static gboolean chance_equal(gconstpointer left, gconstpointer right) {
    const Chance *a = left, *b = right;
    return a->rows == b->rows && a->columns == b->columns;
}

static Chance *chance_new(size_t length) {
    Chance *chance = g_malloc0(sizeof(Chance) + length * sizeof(Coefficient));
    chance->length = length;
    return chance;
}

static size_t sum_copies(const Clocks *clocks, Set columns) {
    size_t sum = 0;
    SET_FOR_EACH(c, columns) {
        sum += clocks->copies[c];
    }
    return sum;
}

/* Drops the rows that are covered whenever another is. False if some row cannot be covered. */
static bool simplify(const Clocks *clocks, Set *rows, Set columns) {
    SET_FOR_EACH(row, *rows) {
        Set own = clocks->columns_of[row] & columns, covered = *rows & ~ONLY(row);
        if (!own) {
            return false;
        }
        for (; own && covered && (*rows & ONLY(row)); own &= own - 1) {
            covered &= clocks->rows_of[set_first(own)];
        }
        *rows &= *rows & ONLY(row) ? ~covered : ~(Set)0;
        clocks->budget->steps += 8;
    }
    return true;
}

/* Sets the rows and columns that are connected with the first row. */
static void find_block(const Clocks *clocks, Set rows, Set columns, Chance *block) {
    block->rows = block->columns = 0;
    for (Set fresh = rows & -rows; fresh;) {
        Set reached = 0;
        block->rows |= fresh;
        SET_FOR_EACH(row, fresh) {
            reached |= clocks->columns_of[row];
        }
        reached &= columns & ~block->columns;
        block->columns |= reached;
        fresh = 0;
        SET_FOR_EACH(c, reached) {
            fresh |= clocks->rows_of[c];
        }
        fresh &= rows & ~block->rows;
    }
}

static size_t busiest_column(const Clocks *clocks, const Chance *block) {
    size_t best = 0, most = 0;
    SET_FOR_EACH(c, block->columns) {
        size_t count = set_count(clocks->rows_of[c] & block->rows);
        best = count > most ? (size_t)c : best;
        most = MAX(most, count);
        clocks->budget->steps += 6;
    }
    return best;
}

static Chance *cover(Clocks *clocks, Set rows, Set columns, GError **error);

/* Either the column has rung, with chance 1 - u^copies, or it has not. */
static Chance *branch(Clocks *clocks, const Chance *block, GError **error) {
    if (!(block->rows & (block->rows - 1))) {
        Chance *alone = chance_new(sum_copies(clocks, block->columns) + 1);
        alone->coefficients[0] = 1;
        alone->coefficients[alone->length - 1] = ~(Coefficient)0;
        return alone;
    }
    size_t column = busiest_column(clocks, block), shift = clocks->copies[column];
    Set others = block->columns & ~ONLY(column);
    g_autofree Chance *rung = cover(clocks, block->rows & ~clocks->rows_of[column], others, error);
    g_autofree Chance *silent = rung ? cover(clocks, block->rows, others, error) : NULL;
    if (!silent) {
        return NULL;
    }
    Chance *chance = chance_new(MAX(rung->length, silent->length) + shift);
    for (size_t k = 0; k < rung->length; k++) {
        chance->coefficients[k] += rung->coefficients[k];
        chance->coefficients[k + shift] -= rung->coefficients[k];
    }
    for (size_t k = 0; k < silent->length; k++) {
        chance->coefficients[k + shift] += silent->coefficients[k];
    }
    clocks->budget->steps += 100 + 4 * chance->length;
    return chance;
}

static const Chance *cover_block(Clocks *clocks, const Chance *block, GError **error) {
    enum { ENTRY_BYTES = sizeof(Chance) + 48 };
    const Chance *known = g_hash_table_lookup(clocks->known, block);
    clocks->budget->steps += 60;
    if (known) {
        return known;
    }
    g_autofree Chance *chance = branch(clocks, block, error);
    if (!chance || !budget_allows(clocks->budget, error) ||
        !budget_reserve(clocks->budget, ENTRY_BYTES + chance->length * sizeof(Coefficient),
                        error)) {
        return NULL;
    }
    chance->rows = block->rows;
    chance->columns = block->columns;
    g_hash_table_add(clocks->known, chance);
    return g_steal_pointer(&chance);
}

static Chance *cover(Clocks *clocks, Set rows, Set columns, GError **error) {
    if (!simplify(clocks, &rows, columns)) {
        return chance_new(0);
    }
    g_autofree Chance *product = chance_new(1);
    product->coefficients[0] = 1;
    while (rows) {
        Chance block;
        find_block(clocks, rows, columns, &block);
        rows &= ~block.rows;
        const Chance *factor = cover_block(clocks, &block, error);
        if (!factor) {
            return NULL;
        }
        g_autofree Chance *before = product;
        product = chance_new(before->length + factor->length - 1);
        const Chance *shorter = before->length < factor->length ? before : factor;
        const Chance *longer = shorter == before ? factor : before;
        for (size_t i = 0; i < shorter->length; i++) {
            Coefficient term = shorter->coefficients[i];
            for (size_t k = 0; term && k < longer->length; k++) {
                product->coefficients[i + k] += term * longer->coefficients[k];
            }
            clocks->budget->steps += term ? 2 * longer->length : 1;
        }
    }
    return g_steal_pointer(&product);
}

/* The integral over t of u^silent times the chance, as u^k gives 1/k. */
static void integrate(mpq_ptr result, const Clocks *clocks, const Chance *chance, size_t silent) {
    g_auto(Integer) term;
    mpz_init(term);
    for (size_t k = 0; k < chance->length; k++) {
        bool is_negative = chance->coefficients[k] >> 127;
        Coefficient size = is_negative ? -chance->coefficients[k] : chance->coefficients[k];
        mpz_import(term, 1, 1, sizeof size, 0, 0, &size);
        (is_negative ? mpz_submul : mpz_addmul)(mpq_numref(result), term,
                                                mpq_numref(clocks->shares[silent + k].ratio));
    }
    mpz_set(mpq_denref(result), clocks->unit);
    clocks->budget->steps += 200 + chance->length * (20 + 2 * mpz_size(clocks->unit));
}

static bool add_start(Clocks *clocks, size_t column, Set last, Set silent, GError **error) {
    Set everyone = ONLY(clocks->sieve->n_rows) - 1;
    g_autofree Chance *chance = cover(clocks, everyone & ~last, ~silent, error);
    if (!chance || chance->length == 0) {
        return chance != NULL;
    }
    Bits survivors[] = {(Bits)last, (Bits)(last >> WORD_BITS)};
    Bits best[G_N_ELEMENTS(survivors)];
    sieve_filter(clocks->sieve, column, survivors, best);
    mpq_ptr share = starts_add(clocks->starts, best, clocks->sieve->words)->share;
    integrate(share, clocks, chance, sum_copies(clocks, silent));
    mpz_mul_ui(mpq_numref(share), mpq_numref(share), clocks->copies[column]);
    mpq_canonicalize(share);
    return budget_reserve(clocks->budget, 150 + 2 * mpz_size(clocks->unit) * sizeof(mp_limb_t),
                          error) &&
           budget_allows(clocks->budget, error);
}

/* Tries each way of adding open rows to the last survivors, whose columns must all be silent. */
static bool add_starts(Clocks *clocks, size_t column, Set last, Set silent, Set open,
                       GError **error) {
    SET_FOR_EACH(row, open) {
        open &= ~ONLY(row);
        Set more = last | ONLY(row), quieter = silent | clocks->columns_of[row], stranded = 0;
        SET_FOR_EACH(other, (ONLY(clocks->sieve->n_rows) - 1) & ~more & ~open) {
            stranded |= !(clocks->columns_of[other] & ~quieter);
        }
        clocks->budget->steps += 2 * clocks->sieve->n_rows;
        if (!stranded && (!add_start(clocks, column, more, quieter, error) ||
                          !add_starts(clocks, column, more, quieter, open, error))) {
            return false;
        }
    }
    return true;
}

static Set marked_rows(const Sieve *sieve, size_t column) {
    const Bits *best = sieve_level(sieve, sieve->starts[column]);
    Set unmarked = best[0] | (sieve->words > 1 ? (Set)best[1] << WORD_BITS : 0);
    return (ONLY(sieve->n_rows) - 1) & ~unmarked;
}

/* The deciders' copies as least whole numbers, and their sum; or 0 if that is past the limit. */
static size_t whole_copies(size_t *copies, const Decider *deciders, size_t count) {
    Number *reduced = numbers_new(count);
    g_auto(Number) total;
    number_init(&total);
    stratum_copies(reduced, &total, deciders, count);
    size_t sum =
        mpq_cmp_ui(total.ratio, COPIES_LIMIT, 1) > 0 ? 0 : mpz_get_ui(mpq_numref(total.ratio));
    for (size_t c = 0; c < count; c++) {
        copies[c] = mpz_get_ui(mpq_numref(reduced[c].ratio));
    }
    numbers_free(reduced, count);
    return sum;
}

bool sparse_applies(const Sieve *sieve, const Decider *deciders, size_t count) {
    if (sieve->n_rows > ROW_LIMIT || count > COLUMN_LIMIT) {
        return false;
    }
    size_t n_marked = 0, copies[COLUMN_LIMIT];
    Set marked = 0;
    for (size_t c = 0; c < count; c++) {
        n_marked += set_count(marked_rows(sieve, c));
        marked |= marked_rows(sieve, c);
    }
    /* Measured on random tableaux: the walk suffers more from rows, and this method from columns.
     */
    size_t percent = 2 * sieve->n_rows > 3 * count ? 35 : 27;
    return 100 * n_marked <= percent * sieve->n_rows * count &&
           set_count(marked) == sieve->n_rows && whole_copies(copies, deciders, count) > 0;
}

GArray *sparse_starts(const Sieve *sieve, const Decider *deciders, size_t count, uint64_t *steps,
                      Run *run, GError **error) {
    g_auto(Budget) budget = {.run = run};
    g_autoptr(GHashTable) known = g_hash_table_new_full(chance_hash, chance_equal, g_free, NULL);
    g_autoptr(GArray) starts = starts_new();
    Clocks clocks = {.sieve = sieve, .known = known, .budget = &budget, .starts = starts};
    for (size_t c = 0; c < count; c++) {
        clocks.rows_of[c] = marked_rows(sieve, c);
        SET_FOR_EACH(row, clocks.rows_of[c]) {
            clocks.columns_of[row] |= ONLY(c);
        }
    }
    clocks.total = whole_copies(clocks.copies, deciders, count);
    clocks.shares = numbers_new(clocks.total + 1);
    mpz_init_set_ui(clocks.unit, 1);
    for (size_t k = 1; k <= clocks.total; k++) {
        mpz_lcm_ui(clocks.unit, clocks.unit, k);
    }
    for (size_t k = 1; k <= clocks.total; k++) {
        mpz_divexact_ui(mpq_numref(clocks.shares[k].ratio), clocks.unit, k);
    }
    bool ok = true;
    for (size_t c = 0; ok && c < count; c++) {
        /* Later columns find more that is known: on random tableaux the share of the work that is
         * done stays below the square root of the share of the columns. */
        budget.foreseen = (uint64_t)((1 - sqrt((double)(c + 1) / (double)count)) * STEP_LIMIT);
        ok = add_starts(&clocks, c, 0, 0, clocks.rows_of[c], error);
    }
    numbers_free(clocks.shares, clocks.total + 1);
    mpz_clear(clocks.unit);
    *steps += budget.steps;
    return ok ? g_steal_pointer(&starts) : NULL;
}
