/* Grammars as values, the syntax of rankings, and `under`. */
#include "builtins/ot/private.h"
#include "ot/analysis/conditions.h"
#include "parser/syntax.h"

Value *value_grammar(Grammar *grammar) {
    return grammar ? value_object(&grammar_type, grammar) : NULL;
}

const Grammar *grammar_simplest(const Grammar *grammar) {
    const ErcSet *disjunctions = grammar ? conditions_disjunctions(grammar) : NULL;
    return disjunctions && disjunctions->count == 0 ? ranking_as_grammar(conditions_order(grammar))
                                                    : grammar;
}

static Doc *grammar_to_document(void *self, G_GNUC_UNUSED Interp *interp,
                                G_GNUC_UNUSED GError **error) {
    return ((const Grammar *)self)->type->to_document(self);
}

static Doc *grammar_to_phrase(void *self, G_GNUC_UNUSED Interp *interp,
                              G_GNUC_UNUSED GError **error) {
    return ((const Grammar *)self)->type->to_phrase(self);
}

bool grammars_equal(const void *self, const void *other) {
    const Ranking *a = grammar_as_ranking(grammar_simplest(self)),
                  *b = grammar_as_ranking(grammar_simplest(other));
    return self == other || (a && b && ranking_equal(a, b)) ||
           (self && other && conditions_equal(self, other));
}

const ObjectType grammar_type = {
    .name = "a grammar",
    .how_listed = "strata, dominations or weights lists what it says",
    .free = (GDestroyNotify)grammar_unref,
    .to_document = grammar_to_document,
    .to_brief_document = grammar_to_phrase,
    .equal = grammars_equal,
};

/* How a name was mentioned. */
typedef struct {
    mpq_srcptr copies; /* borrowed from the values; or NULL */
    bool is_declared;  /* at least once as a constraint, and not only as a text */
} Mention;

typedef struct {
    GPtrArray *names;
    GArray *mentions;   /* Mention */
    GHashTable *places; /* name to place + 1 */
    GArray *links;      /* Link */
    GPtrArray *members; /* GArray: what the links point into */
} Draft;

static void draft_init(Draft *draft) {
    *draft = (Draft){g_ptr_array_new(), g_array_new(false, true, sizeof(Mention)),
                     g_hash_table_new(NULL, NULL), g_array_new(false, false, sizeof(Link)),
                     g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
}

static void draft_clear(Draft *draft) {
    g_ptr_array_unref(draft->names);
    g_array_unref(draft->mentions);
    g_hash_table_unref(draft->places);
    g_array_unref(draft->links);
    g_ptr_array_unref(draft->members);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

static size_t mention(Draft *draft, Symbol name, mpq_srcptr copies, bool is_declared) {
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(draft->places, name));
    if (place == 0) {
        g_ptr_array_add(draft->names, (void *)name);
        place = g_array_set_size(draft->mentions, draft->names->len)->len;
        g_hash_table_insert(draft->places, (void *)name, GSIZE_TO_POINTER(place));
    }
    Mention *known = &g_array_index(draft->mentions, Mention, place - 1);
    known->is_declared |= is_declared;
    known->copies = copies && mpq_cmp_ui(copies, 1, 1) != 0 ? copies : known->copies;
    return place - 1;
}

static GArray *new_members(Draft *draft) {
    GArray *members = g_array_new(false, false, sizeof(size_t));
    g_ptr_array_add(draft->members, members);
    return members;
}

static void add_link(Draft *draft, const GArray *members, bool ends_chain) {
    Link link = {(const size_t *)(void *)members->data, members->len, ends_chain};
    g_array_append_val(draft->links, link);
}

/* A ranking inside a link keeps its dominations, and all its names are members of the link. */
static void absorb_ranking(Draft *draft, GArray *members, const Ranking *ranking) {
    const Poset *poset = ranking_poset(ranking);
    g_autofree GArray **elements = g_new(GArray *, poset->size);
    for (size_t e = 0; e < poset->size; e++) {
        elements[e] = new_members(draft);
    }
    for (size_t i = 0; i < ranking_size(ranking); i++) {
        size_t place = mention(draft, ranking_name(ranking, i), ranking_copies(ranking, i),
                               !ranking_requires(ranking, i));
        g_array_append_val(members, place);
        g_array_append_val(elements[ranking_element(ranking, i)], place);
    }
    g_autofree Bits *covered = g_new(Bits, poset->words);
    for (size_t higher = 0; higher < poset->size; higher++) {
        poset_covered(covered, poset, higher);
        BITS_FOR_EACH(lower, covered, poset->words) {
            add_link(draft, elements[higher], false);
            add_link(draft, elements[lower], true);
        }
    }
}

static bool gather_members(Draft *draft, GArray *members, const Value *value, GError **error) {
    const Constraint *constraint = value_as_object(value, &constraint_type);
    const Grammar *grammar = grammar_simplest(value_as_object(value, &grammar_type));
    if (constraint || value_kind(value) == VALUE_TEXT) {
        size_t place = mention(draft, constraint_name_from_value(value, error),
                               constraint ? constraint->column.copies : NULL, constraint != NULL);
        g_array_append_val(members, place);
    } else if (grammar_as_ranking(grammar)) {
        absorb_ranking(draft, members, grammar_as_ranking(grammar));
    } else if (value_kind(value) != VALUE_LIST) {
        return FAIL(error,
                    "a ranking is made of constraints, columns' names in quotes and lists of "
                    "them, not of %s%s",
                    grammar ? "a " : "", grammar ? grammar->type->name : value_kind_name(value));
    }
    for (size_t i = 0; value_kind(value) == VALUE_LIST && i < sequence_length(value); i++) {
        if (!gather_members(draft, members, list_item(value, i), error)) {
            return false;
        }
    }
    return true;
}

static Ranking *finish(const Draft *draft, GError **error) {
    Ranking *ranking =
        ranking_new_chains((const Symbol *)draft->names->pdata, draft->names->len,
                           (const Link *)(void *)draft->links->data, draft->links->len, error);
    for (size_t i = 0; ranking && i < draft->names->len; i++) {
        const Mention *known = &g_array_index(draft->mentions, Mention, i);
        if (known->copies) {
            ranking_set_copies(ranking, i, known->copies);
        }
        if (!known->is_declared) {
            ranking_require(ranking, i);
        }
    }
    return ranking;
}

Ranking *ranking_from_value(const Value *value, GError **error) {
    const Grammar *grammar = grammar_simplest(value_as_object(value, &grammar_type));
    if (grammar_as_ranking(grammar)) {
        return (Ranking *)grammar_ref(grammar);
    }
    g_auto(Draft) draft;
    draft_init(&draft);
    return gather_members(&draft, new_members(&draft), value, error) ? finish(&draft, error) : NULL;
}

static Value *chain(const Call *call, GError **error) {
    size_t count = sequence_length(call->args[0]);
    g_auto(Draft) draft;
    draft_init(&draft);
    g_autofree GArray **strata = g_new(GArray *, count);
    for (size_t i = 0; i < count; i++) {
        strata[i] = new_members(&draft);
        if (!gather_members(&draft, strata[i], list_item(call->args[0], i), error)) {
            return NULL;
        }
    }
    for (size_t i = 0; i < count; i++) {
        add_link(&draft, strata[i], i + 1 == count);
    }
    return value_grammar((Grammar *)finish(&draft, error));
}

static Value *declare_ranking(const Call *call, GError **error) {
    return value_grammar((Grammar *)ranking_from_value(call->args[1], error));
}

static bool is_declared(const Call *call, Symbol name) {
    const Value *value = name ? call_lookup(call, name) : NULL;
    return value && value_as_object(value, &constraint_type);
}

static bool fail_unknown_column(Symbol name, const Tableau *const *tableaux, size_t count,
                                GError **error) {
    enum { MOST_NAMES = 2000 };
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t t = 0; t < count && names->len < MOST_NAMES; t++) {
        for (size_t j = 0; j < MIN(tableaux[t]->n_columns, MOST_NAMES); j++) {
            const Column *column = &tableaux[t]->columns[j];
            g_ptr_array_add(names, (void *)column->name);
            g_ptr_array_add(names,
                            (void *)(column->abbreviation ? column->abbreviation : column->name));
        }
    }
    error_set(error, ERROR_INPUT, "the ranking names \"%s\", but the tableau has no such column",
              name);
    error_suggest(error, name, (const char *const *)names->pdata, names->len);
    return false;
}

/* Marks the names that the columns answer to. Gives one column that nothing accounts for, if any.
 */
static bool match_columns(bool *is_found, Symbol *stray, const Call *call, const Ranking *ranking,
                          const Tableau *tableau, GError **error) {
    for (size_t j = 0; j < tableau->n_columns; j++) {
        const Column *column = &tableau->columns[j];
        size_t place = ranking_find_column(ranking, column);
        size_t other =
            column->abbreviation ? ranking_find(ranking, column->abbreviation) : NOT_FOUND;
        if (other != NOT_FOUND && other != place &&
            tableau_find_column(tableau, column->abbreviation) == j) {
            return FAIL(error, "the ranking calls one column both \"%s\" and \"%s\"; keep to one",
                        column->name, column->abbreviation);
        }
        if (place != NOT_FOUND) {
            is_found[place] = true;
        } else if (!*stray && column->kind == CONSTRAINT_UNKNOWN &&
                   !is_declared(call, column->name) && !is_declared(call, column->abbreviation)) {
            *stray = column->name;
        }
    }
    return true;
}

bool call_check_ranking(const Call *call, const Ranking *ranking, const Tableau *const *tableaux,
                        size_t count, GError **error) {
    g_autofree bool *is_found = g_new0(bool, ranking_size(ranking) + 1);
    Symbol stray = NULL;
    for (size_t t = 0; t < count; t++) {
        if (!match_columns(is_found, &stray, call, ranking, tableaux[t], error)) {
            return false;
        }
    }
    for (size_t i = 0; count > 0 && i < ranking_size(ranking); i++) {
        Symbol name = ranking_name(ranking, i);
        if (!is_found[i] && ranking_requires(ranking, i)) {
            return fail_unknown_column(name, tableaux, count, error);
        }
        if (!is_found[i] && stray) {
            fail_unknown_column(name, tableaux, count, error);
            g_prefix_error(error, "the column \"%s\" is neither ranked nor declared, and ", stray);
            return false;
        }
    }
    return true;
}

static bool check_names(const Call *call, const Ranking *ranking, const GPtrArray *selves,
                        GError **error) {
    g_autoptr(GPtrArray) tableaux = g_ptr_array_new();
    for (size_t t = 0; t < selves->len; t++) {
        const GPtrArray *parts = tableau_value_parts(selves->pdata[t], error);
        if (!parts) {
            return false;
        }
        g_ptr_array_extend(tableaux, (GPtrArray *)parts, NULL, NULL);
    }
    return call_check_ranking(call, ranking, (const Tableau *const *)tableaux->pdata, tableaux->len,
                              error);
}

static Value *under(const Call *call, GError **error) {
    g_autoptr(GPtrArray) selves = tableau_values(call->args[0], error);
    if (!selves) {
        return NULL;
    }
    const Grammar *given = grammar_simplest(value_as_object(call->args[1], &grammar_type));
    g_autoptr(Grammar) grammar = given ? grammar_ref(given) : NULL;
    if (!given && !value_is_none(call->args[1]) &&
        !(grammar = (Grammar *)ranking_from_value(call->args[1], error))) {
        return NULL;
    }
    const Ranking *ranking = grammar_as_ranking(grammar);
    if (ranking && !check_names(call, ranking, selves, error)) {
        return NULL;
    }
    if (value_kind(call->args[0]) != VALUE_LIST) {
        return tableau_value_under(selves->pdata[0], grammar);
    }
    Value *list = value_list(selves->len);
    for (size_t t = 0; t < selves->len; t++) {
        list_append(list, tableau_value_under(selves->pdata[t], grammar));
    }
    return list;
}

const Builtin ranking_builtins[] = {
    {.name = SYNTAX_CHAIN, .function = chain, .parameters = {REQUIRED("links", TAKES_LIST)}},
    {.name = SYNTAX_RANKING,
     .function = declare_ranking,
     .parameters = {REQUIRED("name", TAKES_ANYTHING), REQUIRED("chains", TAKES_LIST)}},
    {.name = SYNTAX_UNDER,
     .function = under,
     .parameters = {REQUIRED("tableaux", TAKES_ANYTHING), REQUIRED("grammar", TAKES_ANYTHING)}},
    {.name = "chain",
     .function = chain,
     .help = "the ranking in which each item of the list dominates the next",
     .parameters = {REQUIRED("links", TAKES_LIST)}},
    {0},
};
