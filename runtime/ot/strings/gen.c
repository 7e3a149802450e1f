#include "ot/strings/gen.h"

#include "base/error.h"
#include "ot/strings/shape.h"

enum { STEP_LIMIT = 100000000, SEGMENTS_IN_ALL_LIMIT = 100000000, STEPS_BETWEEN_CHECKS = 1 << 16 };

typedef struct {
    Symbol input;
    Form form;
    const Inventory *inventory;
    const GenOptions *options;
    const Run *run;
    SyllableShape *shape;
    GArray *epenthetic;
    GPtrArray *alternatives; /* for each input segment, an array of the others that it may become */

    Pairing pairings[2 * GEN_LENGTH_LIMIT];
    Segment output[2 * GEN_LENGTH_LIMIT];
    bool follows_dot[2 * GEN_LENGTH_LIMIT];
    GString *text;

    size_t steps, count, segments_in_all;
    size_t places[2 * GEN_LENGTH_LIMIT + 2]; /* by number of edits: a count, then the next place */
    GPtrArray *words;                        /* NULL while counting */
} Generator;

/* A candidate so far. */
typedef struct {
    size_t read, n_pairings, length;
    size_t deletions, insertions, alterations;
    const ShapeState *syllable;
} Prefix;

static bool refuse(GError **error) {
    return REFUSE(error,
                  "GEN is past its limit of %d candidates, or of the work of finding them; allow "
                  "fewer edits, or narrow them with epenthetic:, features: or shape:",
                  GEN_CANDIDATE_LIMIT);
}

static Symbol spell(Generator *generator, size_t length) {
    bool is_spaced = text_is_spaced(generator->input);
    g_string_truncate(generator->text, 0);
    for (size_t start = 0, end = 1; end <= length; end++) {
        if (end == length || generator->follows_dot[end]) {
            g_string_append(generator->text, start == 0 ? "" : is_spaced ? " . " : ".");
            form_append(generator->text, generator->inventory,
                        (Form){generator->output + start, end - start}, is_spaced);
            start = end;
        }
    }
    g_autofree char *normal = text_normalize(g_strdup(generator->text->str));
    return symbol(normal);
}

static bool accept(Generator *generator, Prefix whole, GError **error) {
    size_t edits = whole.deletions + whole.insertions + whole.alterations;
    if (generator->words == NULL) {
        generator->places[edits + 1]++;
        generator->segments_in_all += whole.n_pairings;
        return (++generator->count <= GEN_CANDIDATE_LIMIT &&
                generator->segments_in_all <= SEGMENTS_IN_ALL_LIMIT) ||
               refuse(error);
    }
    Word *word = word_new(NULL, spell(generator, whole.length), NULL, 0);
    word->correspondence = correspondence_new(generator->input, generator->inventory,
                                              generator->pairings, whole.n_pairings);
    generator->words->pdata[generator->places[edits]++] = word;
    return true;
}

static bool grow(Generator *generator, Prefix prefix, GError **error);

/* Puts the pairing's output in the open syllable, or else after a dot. */
static bool grow_syllable(Generator *generator, Prefix prefix, Pairing pairing, bool follows_dot,
                          GError **error) {
    if (generator->shape != NULL) {
        prefix.syllable = syllable_shape_step(
            generator->shape, follows_dot ? NULL : prefix.syllable, pairing.output, error);
        if (prefix.syllable == NULL || !prefix.syllable->is_viable) {
            return prefix.syllable != NULL;
        }
    }
    generator->pairings[prefix.n_pairings++] = pairing;
    generator->follows_dot[prefix.length] = follows_dot;
    generator->output[prefix.length++] = pairing.output;
    return grow(generator, prefix, error);
}

static bool grow_by(Generator *generator, Prefix prefix, Pairing pairing, GError **error) {
    if (++generator->steps > STEP_LIMIT) {
        return refuse(error);
    }
    bool may_close = prefix.syllable != NULL && prefix.syllable->is_syllable;
    return (generator->steps % STEPS_BETWEEN_CHECKS != 0 || run_continues(generator->run, error)) &&
           (!may_close || grow_syllable(generator, prefix, pairing, true, error)) &&
           grow_syllable(generator, prefix, pairing, false, error);
}

static bool grow_by_each(Generator *generator, Prefix prefix, Segment input, const GArray *outputs,
                         GError **error) {
    for (size_t i = 0; i < outputs->len; i++) {
        if (!grow_by(generator, prefix, (Pairing){input, g_array_index(outputs, Segment, i)},
                     error)) {
            return false;
        }
    }
    return true;
}

static bool grow_from_input(Generator *generator, Prefix prefix, GError **error) {
    const GArray *alternatives = g_ptr_array_index(generator->alternatives, prefix.read);
    Segment input = generator->form.segments[prefix.read++];
    Prefix altered = prefix;
    if (!grow_by(generator, prefix, (Pairing){input, input}, error) ||
        (altered.alterations++ < generator->options->alterations &&
         !grow_by_each(generator, altered, input, alternatives, error))) {
        return false;
    }
    generator->pairings[prefix.n_pairings++] = (Pairing){input, NO_SEGMENT};
    return prefix.deletions++ >= generator->options->deletions || grow(generator, prefix, error);
}

static bool grow(Generator *generator, Prefix prefix, GError **error) {
    bool is_whole = prefix.syllable == NULL || prefix.syllable->is_syllable;
    if (prefix.read < generator->form.length ? !grow_from_input(generator, prefix, error)
                                             : is_whole && !accept(generator, prefix, error)) {
        return false;
    }
    /* Deleting and then inserting gives the same correspondence as inserting and then deleting. */
    bool follows_deletion =
        prefix.n_pairings > 0 && generator->pairings[prefix.n_pairings - 1].output == NO_SEGMENT;
    return follows_deletion || prefix.insertions++ >= generator->options->insertions ||
           grow_by_each(generator, prefix, NO_SEGMENT, generator->epenthetic, error);
}

static bool may_become(const Inventory *inventory, const bool *is_alterable, Segment a, Segment b) {
    for (size_t f = 0; f < inventory->n_features && is_alterable != NULL; f++) {
        if (!is_alterable[f] &&
            inventory_levels(inventory, a)[f] != inventory_levels(inventory, b)[f]) {
            return false;
        }
    }
    return a != b && !inventory_is_stress_mark(inventory, b);
}

static void list_choices(Generator *generator) {
    const Inventory *inventory = generator->inventory;
    const GenOptions *options = generator->options;
    for (Segment s = 0; s < inventory->n_segments; s++) {
        if (!inventory_is_stress_mark(inventory, s) &&
            (options->is_epenthetic == NULL || options->is_epenthetic[s])) {
            g_array_append_val(generator->epenthetic, s);
        }
    }
    for (size_t i = 0; i < generator->form.length; i++) {
        GArray *others = segments_new();
        for (Segment s = 0; s < inventory->n_segments && options->alterations > 0; s++) {
            if (may_become(inventory, options->is_alterable, generator->form.segments[i], s)) {
                g_array_append_val(others, s);
            }
        }
        g_ptr_array_add(generator->alternatives, others);
    }
}

static void free_word(void *word) {
    if (word != NULL) {
        word_unref(word);
    }
}

static GPtrArray *generate(Generator *generator, GError **error) {
    list_choices(generator);
    if (!grow(generator, (Prefix){0}, error)) {
        return NULL;
    }
    if (generator->count == 0) {
        return FAIL_NULL(error,
                         "no form within these edits of \"%s\" divides into syllables of "
                         "the shape \"%s\"",
                         generator->input, generator->options->shape);
    }
    for (size_t edits = 1; edits < G_N_ELEMENTS(generator->places); edits++) {
        generator->places[edits] += generator->places[edits - 1];
    }
    g_autoptr(GPtrArray) words = g_ptr_array_new_full(generator->count, free_word);
    g_ptr_array_set_size(words, (int)generator->count);
    generator->words = words;
    generator->steps = 0;
    return grow(generator, (Prefix){0}, error) ? g_steal_pointer(&words) : NULL;
}

GPtrArray *gen_forms(Symbol input, const Inventory *inventory, const GenOptions *options,
                     const Run *run, GError **error) {
    g_autoptr(GArray) segments = segments_new();
    g_autofree char *bare = form_without_marks(inventory, input, PUNCTUATION, " ");
    if (!form_parse(segments, inventory, bare, error)) {
        return NULL;
    }
    for (size_t i = 0; i < segments->len; i++) {
        if (inventory_is_stress_mark(inventory, g_array_index(segments, Segment, i))) {
            return FAIL_NULL(error,
                             "GEN edits segments, and \"%s\" has a stress mark; write stress on "
                             "the vowel, as in \"páta\"",
                             input);
        }
    }
    if (segments->len > GEN_LENGTH_LIMIT || options->insertions > GEN_LENGTH_LIMIT) {
        return REFUSE_NULL(error, "GEN takes at most %d segments, and inserts at most as many",
                           GEN_LENGTH_LIMIT);
    }
    g_autoptr(SyllableShape) shape = NULL;
    if (options->shape != NULL &&
        (shape = syllable_shape_new(options->shape, inventory, error)) == NULL) {
        return NULL;
    }
    g_autoptr(GArray) epenthetic = segments_new();
    g_autoptr(GPtrArray) alternatives =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GString) text = g_string_new(NULL);
    Generator generator = {
        .input = input,
        .form = form_of(segments),
        .inventory = inventory,
        .options = options,
        .run = run,
        .shape = shape,
        .epenthetic = epenthetic,
        .alternatives = alternatives,
        .text = text,
    };
    return generate(&generator, error);
}
