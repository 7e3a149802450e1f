/* A state's stored share is that of the orders that reach it, divided by the volume of what it
 * has yet to place. Each available copy then gets an equal part of it, and no volume is needed
 * until a component is forgotten. */
#include "ot/walk.h"

#include <string.h>

#include "base/error.h"
#include "ot/block.h"

enum { STATE_STEPS = 40, LEVEL_STEPS = 500, PLACED_LIMIT = 1200000 };

/* A move from the current state, whose key is made and whose place is being fetched. */
typedef struct {
    States *level;
    uint32_t hash;
    mpz_srcptr copies;
} Move;

/* The walk through one block. */
typedef struct {
    Walk *walk;
    Scale *scale;
    const Decider *deciders;
    const Number *copies; /* per decider, as whole numbers */
    size_t n_deciders;
    size_t first_group;
    Block *block;     /* NULL for a stratum */
    size_t key_words; /* the survivors, then the block's key */

    /* Every move lowers the survivors plus the unplaced groups, or else places one more copy of a
     * plural group. These are the two indices of the table that a state waits in. */
    GPtrArray **levels;
    size_t n_levels;
    States *through; /* survivors that the block separates no further */
    uint64_t n_waiting, n_left, move_steps;

    /* The current state. */
    size_t *active; /* the deciders that separate its survivors */
    size_t n_active;
    Bits *keys; /* of its moves; the survivors of move i are what active[i] leaves */
    Move *moves;
    size_t n_moves;
    Number *idle; /* per group: its unplaced copies that separate nothing */
    mpq_t share, volume;
    mpz_t total;
} Pass;

static Bits *move_key(const Pass *pass, size_t move) {
    return pass->keys + move * pass->key_words;
}

/* Plans a move to the state with the survivors that `key` has already. */
static void plan_move(Pass *pass, const Bits *survivors, const Mask *unplaced, mpz_srcptr copies) {
    size_t words = pass->walk->words, placed = 0, height = bits_count(survivors, words);
    Bits *key = move_key(pass, pass->n_moves);
    if (key != survivors) {
        memcpy(key, survivors, words * sizeof(Bits));
    }
    if (pass->block) {
        placed = block_pack(pass->block, key + words, unplaced);
        height += bits_count(unplaced->words, pass->block->mask_words);
    }
    if (!pass->levels[height]) {
        pass->levels[height] = g_ptr_array_new_with_free_func((GDestroyNotify)states_free);
    }
    GPtrArray *tables = pass->levels[height];
    if (placed >= tables->len) {
        pass->scale->budget->bytes += 2 * (placed + 1 - tables->len) * sizeof(States *);
        g_ptr_array_set_size(tables, (int)placed + 1);
    }
    if (!tables->pdata[placed]) {
        tables->pdata[placed] = states_new(pass->scale, pass->key_words, height + (placed << 32));
        pass->scale->budget->steps += LEVEL_STEPS;
    }
    Move *move = &pass->moves[pass->n_moves++];
    *move = (Move){tables->pdata[placed], states_hash(tables->pdata[placed], key), copies};
    states_prefetch(move->level, move->hash);
}

static bool make_moves(Pass *pass, GError **error) {
    uint64_t before = pass->scale->budget->steps;
    for (size_t m = 0; m < pass->n_moves; m++) {
        const Move *move = &pass->moves[m];
        size_t known = move->level->count;
        Bits *slot = states_insert(move->level, move_key(pass, m), move->hash, error);
        if (!slot) {
            return false;
        }
        pass->n_waiting += move->level->count - known;
        slot_add(pass->scale, slot, pass->share, move->copies);
    }
    pass->move_steps += pass->scale->budget->steps - before;
    pass->n_moves = 0;
    return true;
}

static uint64_t state_steps(const Pass *pass) {
    return STATE_STEPS + pass->n_deciders * (1 + pass->walk->words);
}

static void find_active(Pass *pass, const Bits *survivors) {
    const Walk *walk = pass->walk;
    size_t count = 0;
    for (size_t d = 0; d < pass->n_deciders; d++) {
        pass->active[count] = d;
        count +=
            walk->filter(walk->data, pass->deciders[d].column, survivors, move_key(pass, count));
    }
    pass->n_active = count;
    pass->scale->budget->steps += state_steps(pass);
}

static size_t active_group(const Pass *pass, size_t index) {
    return pass->deciders[pass->active[index]].group - pass->first_group;
}

static mpz_srcptr active_copies(const Pass *pass, size_t index) {
    return mpq_numref(pass->copies[pass->active[index]].ratio);
}

/* Takes out of `unplaced` the components that have no active decider, at the price of their
 * volume, and the lone groups, whose active deciders are free from now on. */
static bool forget_idle_groups(Pass *pass, Mask *unplaced, GError **error) {
    Block *block = pass->block;
    Mask idle = *unplaced, kept = {{0}};
    for (size_t i = 0; i < pass->n_active; i++) {
        size_t group = active_group(pass, i);
        if (bits_has(idle.words, group) && mask_meets(&block->related[group], &idle)) {
            Mask component = block_component(block, &idle, group);
            bits_unite(kept.words, component.words, MASK_WORDS);
            mask_subtract(&idle, &component);
        }
    }
    *unplaced = kept;
    BITS_FOR_EACH(group, idle.words, block->mask_words) {
        if (mask_meets(&block->related[group], &idle)) {
            if (!block_volume(block, pass->volume, &idle, error)) {
                return false;
            }
            mass_multiply(pass->scale, pass->share, pass->volume);
            break;
        }
    }
    return true;
}

static void plan_placing(Pass *pass, const Bits *survivors, const Mask *unplaced, size_t group,
                         mpz_srcptr copies) {
    Mask rest = block_place(pass->block, unplaced, group);
    plan_move(pass, survivors, &rest, copies);
    block_unplace(pass->block, group);
}

/* Any copy that nothing unplaced dominates may come next, whether it separates or not. */
static void plan_ranked_moves(Pass *pass, const Bits *survivors, const Mask *unplaced) {
    Block *block = pass->block;
    Mask available = {{0}};
    block_count(block, pass->total, unplaced);
    BITS_FOR_EACH(group, unplaced->words, block->mask_words) {
        if (!mask_meets(&block->above[group], unplaced)) {
            bits_add(available.words, group);
            block_count_group(block, mpq_numref(pass->idle[group].ratio), group);
        }
    }
    for (size_t i = 0; i < pass->n_active; i++) {
        size_t group = active_group(pass, i);
        if (!bits_has(unplaced->words, group)) {
            mpz_add(pass->total, pass->total, active_copies(pass, i));
            plan_move(pass, move_key(pass, i), unplaced, active_copies(pass, i));
        } else if (bits_has(available.words, group)) {
            mpz_ptr idle = mpq_numref(pass->idle[group].ratio);
            mpz_sub(idle, idle, active_copies(pass, i));
            plan_placing(pass, move_key(pass, i), unplaced, group, active_copies(pass, i));
        }
    }
    BITS_FOR_EACH(group, available.words, block->mask_words) {
        mpz_srcptr idle = mpq_numref(pass->idle[group].ratio);
        if (mpz_sgn(idle) > 0) {
            plan_placing(pass, survivors, unplaced, group, idle);
        }
    }
    pass->scale->budget->steps += 2 * block->n_groups + 8 * pass->n_moves;
}

static void plan_free_moves(Pass *pass) {
    static const Mask nothing = {{0}};
    mp_limb_t total = 0;
    mpz_set_ui(pass->total, 0);
    for (size_t i = 0; i < pass->n_active; i++) {
        if (pass->scale->limbs > 0) {
            total += mpz_getlimbn(active_copies(pass, i), 0);
        } else {
            mpz_add(pass->total, pass->total, active_copies(pass, i));
        }
        plan_move(pass, move_key(pass, i), &nothing, active_copies(pass, i));
    }
    mpz_add_ui(pass->total, pass->total, total);
}

static bool leave_state(Pass *pass, const Bits *key, GError **error) {
    slot_get(pass->scale, pass->share, key + pass->key_words);
    find_active(pass, key);
    Mask unplaced = {{0}};
    if (pass->block) {
        Mask before = unplaced = block_unpack(pass->block, key + pass->walk->words);
        if (!forget_idle_groups(pass, &unplaced, error)) {
            return false;
        }
        if (pass->n_active > 0 && memcmp(&before, &unplaced, sizeof before) != 0) {
            plan_move(pass, key, &unplaced, NULL); /* to merge with its like */
            return make_moves(pass, error);
        }
    }
    if (pass->n_active == 0) {
        Bits *slot = states_insert(pass->through, key, states_hash(pass->through, key), error);
        if (slot) {
            slot_add(pass->scale, slot, pass->share, NULL);
        }
        return slot != NULL;
    }
    if (mask_first(&unplaced) == SIZE_MAX) {
        plan_free_moves(pass);
    } else {
        plan_ranked_moves(pass, key, &unplaced);
    }
    pass->walk->n_states++;
    mass_divide_by_count(pass->scale, pass->share, pass->total);
    return make_moves(pass, error);
}

/* Every waiting state has yet to be left. Later states have fewer moves, hence the half. */
static void foresee_steps(Pass *pass) {
    enum { INTERVAL = 1024 };
    pass->n_waiting--;
    if (++pass->n_left % INTERVAL == 0) {
        pass->scale->budget->foreseen =
            pass->n_waiting * (state_steps(pass) + pass->move_steps / pass->n_left / 2);
    }
}

static bool leave_levels(Pass *pass, GError **error) {
    for (size_t height = pass->n_levels; height-- > 0;) {
        GPtrArray *tables = pass->levels[height];
        for (size_t placed = 0; tables && placed < tables->len; placed++) {
            g_autoptr(States) level = g_steal_pointer(&tables->pdata[placed]);
            const Bits *key;
            if (placed > PLACED_LIMIT) {
                return budget_refuse(error);
            }
            for (size_t place = 0; level && (key = states_next(level, &place));) {
                foresee_steps(pass);
                if (!leave_state(pass, key, error) || !budget_allows(pass->scale->budget, error)) {
                    return false;
                }
            }
        }
    }
    return true;
}

/* Carries the survivor sets that the higher blocks left through this one. */
static bool run_pass(Pass *pass, const States *arrivals, GError **error) {
    size_t n_groups = pass->block ? pass->block->n_groups : 0;
    size_t most_moves = pass->n_deciders + n_groups + 1;
    pass->key_words = pass->walk->words + (pass->block ? pass->block->key_words : 0);
    pass->n_levels = bits_count(pass->walk->start, pass->walk->words) + n_groups + 1;
    pass->levels = g_new0(GPtrArray *, pass->n_levels);
    pass->active = g_new(size_t, most_moves);
    pass->keys = g_new(Bits, most_moves * pass->key_words);
    pass->moves = g_new(Move, most_moves);
    pass->idle = numbers_new(n_groups);
    mpq_inits(pass->share, pass->volume, NULL);
    mpz_init(pass->total);

    bool ok = true;
    const Bits *key;
    for (size_t place = 0; ok && (key = states_next(arrivals, &place));) {
        slot_get(pass->scale, pass->share, key + arrivals->key_words);
        plan_move(pass, key, pass->block ? &pass->block->all : NULL, NULL);
        ok = make_moves(pass, error);
    }
    ok = ok && leave_levels(pass, error);
    pass->scale->budget->foreseen = 0;

    for (size_t height = 0; height < pass->n_levels; height++) {
        g_clear_pointer(&pass->levels[height], g_ptr_array_unref);
    }
    g_free(pass->levels);
    g_free(pass->active);
    g_free(pass->keys);
    g_free(pass->moves);
    numbers_free(pass->idle, n_groups);
    mpq_clears(pass->share, pass->volume, NULL);
    mpz_clear(pass->total);
    return ok;
}

static size_t block_groups(const Order *order, size_t block) {
    return order->block_starts[block + 1] - order->block_starts[block];
}

/* One past the last decider that is in the same block as this one. */
static size_t end_of_block(const Walk *walk, size_t first) {
    const size_t *block_of = walk->order->block_of;
    size_t end = first;
    while (end < walk->n_deciders &&
           block_of[walk->deciders[end].group] == block_of[walk->deciders[first].group]) {
        end++;
    }
    return end;
}

/* Deciders that all share a group are ordered freely, whatever else their block holds. */
static bool is_stratum(const Walk *walk, size_t first, size_t end) {
    return walk->deciders[first].group == walk->deciders[end - 1].group;
}

static void sum_block(Number *size, const Order *order, size_t block) {
    for (size_t g = 0; g < block_groups(order, block); g++) {
        number_add(size, size, &order->sizes[order->block_starts[block] + g]);
    }
}

void stratum_copies(Number *copies, Number *total, const Decider *deciders, size_t count) {
    g_auto(Ratio) unit;
    mpq_init(unit);
    for (size_t d = 0; d < count; d++) {
        mpz_gcd(mpq_numref(unit), mpq_numref(unit), mpq_numref(deciders[d].copies));
        mpz_lcm(mpq_denref(unit), mpq_denref(unit), mpq_denref(deciders[d].copies));
    }
    for (size_t d = 0; d < count; d++) {
        mpq_div(copies[d].ratio, deciders[d].copies, unit);
        number_add(total, total, &copies[d]);
    }
}

static void choose_scale(Scale *scale, Number *copies, const Walk *walk, Budget *budget) {
    Number *sizes = numbers_new(walk->n_deciders);
    size_t n_sizes = 0;
    for (size_t first = 0, end; first < walk->n_deciders; first = end) {
        end = end_of_block(walk, first);
        for (size_t d = first; d < end; d++) {
            number_set_ratio(&copies[d], walk->deciders[d].copies);
        }
        if (is_stratum(walk, first, end)) {
            stratum_copies(copies + first, &sizes[n_sizes++], walk->deciders + first, end - first);
        } else {
            sum_block(&sizes[n_sizes++], walk->order,
                      walk->order->block_of[walk->deciders[first].group]);
        }
    }
    scale_init(scale, sizes, n_sizes, budget);
    numbers_free(sizes, walk->n_deciders);
}

/* The shares are of all orders, so their sum is the share that respects the ranking. */
static bool visit_survivors(const Walk *walk, const States *survivors, GError **error) {
    g_auto(Ratio) total, share;
    mpq_inits(total, share, NULL);
    const Bits *key;
    for (size_t place = 0; (key = states_next(survivors, &place));) {
        slot_get(survivors->scale, share, key + walk->words);
        mpq_add(total, total, share);
    }
    for (size_t place = 0; (key = states_next(survivors, &place));) {
        mpq_set_ui(share, 0, 1);
        slot_get(survivors->scale, share, key + walk->words);
        mpq_div(share, share, total);
        if (!walk->visit(walk->data, key, share, error)) {
            return false;
        }
    }
    return true;
}

static void start_clear(void *data) {
    Start *start = data;
    g_free(start->survivors);
    mpq_clear(start->share);
}

GArray *starts_new(void) {
    GArray *starts = g_array_new(false, false, sizeof(Start));
    g_array_set_clear_func(starts, start_clear);
    return starts;
}

Start *starts_add(GArray *starts, const Bits *survivors, size_t words) {
    Start start = {.survivors = g_memdup2(survivors, words * sizeof(Bits))};
    mpq_init(start.share);
    return &g_array_index(g_array_append_val(starts, start), Start, starts->len - 1);
}

static bool add_starts(States *states, const Walk *walk, GError **error) {
    g_auto(Ratio) mass;
    mpq_init(mass);
    for (size_t s = 0; s < (walk->starts ? walk->starts->len : 1); s++) {
        const Start *start = walk->starts ? &g_array_index(walk->starts, Start, s) : NULL;
        const Bits *key = start ? start->survivors : walk->start;
        Bits *slot = states_insert(states, key, states_hash(states, key), error);
        if (!slot) {
            return false;
        }
        mass_set_one(states->scale, mass);
        if (start) {
            mpq_mul(mass, mass, start->share);
        }
        slot_add(states->scale, slot, mass, NULL);
    }
    return true;
}

static bool walk_blocks(Walk *walk, Scale *scale, const Number *copies, GError **error) {
    g_autoptr(States) survivors = states_new(scale, walk->words, 0);
    if (!add_starts(survivors, walk, error)) {
        return false;
    }
    for (size_t first = 0, end; first < walk->n_deciders; first = end) {
        end = end_of_block(walk, first);
        size_t index = walk->order->block_of[walk->deciders[first].group];
        g_autoptr(Block) block = NULL;
        if (!is_stratum(walk, first, end) &&
            !(block = block_new(walk->order, index, scale, error))) {
            return false;
        }
        g_autoptr(States) arrivals = survivors;
        survivors = states_new(scale, walk->words, ~(uint64_t)index);
        Pass pass = {.walk = walk,
                     .scale = scale,
                     .deciders = walk->deciders + first,
                     .copies = copies + first,
                     .n_deciders = end - first,
                     .first_group = walk->order->block_starts[index],
                     .block = block,
                     .through = survivors};
        if (!run_pass(&pass, arrivals, error)) {
            return false;
        }
    }
    return visit_survivors(walk, survivors, error);
}

bool walk_orders(Walk *walk, Run *run, GError **error) {
    g_auto(Budget) budget = {.run = run};
    budget.steps = walk->step_limit > 0 ? STEP_LIMIT - walk->step_limit : 0;
    Number *copies = numbers_new(walk->n_deciders);
    g_auto(Scale) scale;
    choose_scale(&scale, copies, walk, &budget);
    walk->n_states = 0;
    bool ok = walk_blocks(walk, &scale, copies, error);
    numbers_free(copies, walk->n_deciders);
    return ok;
}

bool order_count(mpz_ptr result, const Order *order, Run *run, GError **error) {
    enum { FACTORIAL_LIMIT = 100000 };
    g_auto(Budget) budget = {.run = run};
    g_auto(Ratio) count;
    mpq_init(count);
    mpz_set_ui(result, 1);
    for (size_t index = 0; index < order->n_blocks; index++) {
        g_auto(Number) size = {0};
        number_init(&size);
        sum_block(&size, order, index);
        if (!number_is_integer(&size)) {
            return FAIL(error, "a fractional number of copies has no total orders to count");
        }
        if (mpq_cmp_ui(size.ratio, FACTORIAL_LIMIT, 1) > 0) {
            return REFUSE(error, "the total orders of more than %d copies are too many to count",
                          FACTORIAL_LIMIT);
        }
        g_auto(Scale) scale;
        scale_init(&scale, &size, 1, &budget);
        g_autoptr(Block) block = block_new(order, index, &scale, error);
        mpq_set_ui(count, 0, 1);
        if (!block || !block_volume(block, count, &block->all, error)) {
            return false;
        }
        if (scale.limbs == 0) {
            mpz_fac_ui(mpq_numref(size.ratio), mpz_get_ui(mpq_numref(size.ratio)));
            mpq_mul(count, count, size.ratio);
        }
        mpz_mul(result, result, mpq_numref(count));
    }
    return true;
}
