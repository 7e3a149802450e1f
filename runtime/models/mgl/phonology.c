#include "models/mgl/phonology.h"

#include <string.h>

#include "base/error.h"
#include "lexicon/segments/class.h"

typedef struct {
    Segment segment;
    Interval *natural_class; /* in place of the segment, or NULL */
} Term;

typedef struct {
    char *text;
    GArray *terms;     /* Term: C, A and D in a row */
    size_t start, end; /* of A */
    bool is_initial, is_final;
    bool is_learnt;
    GArray *replacement; /* Segment */
} SoundRule;

static void term_clear(void *term) {
    g_free(((Term *)term)->natural_class);
}

static void sound_rule_clear(void *self) {
    SoundRule *rule = self;
    g_free(rule->text);
    g_array_unref(rule->terms);
    g_array_unref(rule->replacement);
}

static void sound_rule_unref(void *rule) {
    g_atomic_rc_box_release_full(rule, sound_rule_clear);
}

GPtrArray *phonology_new(void) {
    return g_ptr_array_new_with_free_func(sound_rule_unref);
}

static SoundRule *add_rule(GPtrArray *phonology, const char *text) {
    SoundRule *rule = g_atomic_rc_box_new0(SoundRule);
    rule->text = g_strdup(text);
    rule->terms = g_array_new(FALSE, FALSE, sizeof(Term));
    g_array_set_clear_func(rule->terms, term_clear);
    rule->replacement = segments_new();
    g_ptr_array_add(phonology, rule);
    return rule;
}

static void add_segments(SoundRule *rule, Form form) {
    for (size_t i = 0; i < form.length; i++) {
        Term term = {.segment = form.segments[i]};
        g_array_append_val(rule->terms, term);
    }
}

void phonology_add_replacement(GPtrArray *phonology, const Inventory *inventory, Form from,
                               Form to) {
    g_autoptr(GString) text = g_string_new(NULL);
    change_append(text, inventory, from, to);
    SoundRule *rule = add_rule(phonology, text->str);
    add_segments(rule, from);
    rule->end = from.length;
    rule->is_learnt = true;
    g_array_append_vals(rule->replacement, to.segments, to.length);
}

static bool parse_segments(GArray *segments, const Inventory *inventory, char *text,
                           GError **error) {
    return strcmp(g_strstrip(text), "∅") == 0 || form_parse(segments, inventory, text, error);
}

/* The next [, or C or V where that is no part of a segment; or else the end of the text. */
static char *find_class(const Inventory *inventory, char *text) {
    for (char *at = text;; at++) {
        at += strcspn(at, "[CV");
        bool is_spelling = false;
        for (size_t s = 0; s < inventory->n_segments && g_ascii_isalpha(*at); s++) {
            is_spelling |= strchr(inventory->symbols[s], *at) != NULL;
        }
        if (!is_spelling) {
            return at;
        }
    }
}

/* Cuts the text up as it goes. */
static bool parse_terms(SoundRule *rule, const Inventory *inventory, char *text, GError **error) {
    for (;;) {
        char *open = find_class(inventory, text);
        char opener = *open;
        *open = '\0';
        g_autoptr(GArray) segments = segments_new();
        if (!parse_segments(segments, inventory, text, error)) {
            return false;
        }
        add_segments(rule, form_of(segments));
        if (opener == '\0') {
            return true;
        }
        char *close = opener == '[' ? strchr(open + 1, ']') : open;
        if (close == NULL) {
            return FAIL(error, "a [ is never closed");
        }
        *close = '\0';
        Term term = {.natural_class = class_new(inventory)};
        g_array_append_val(rule->terms, term);
        const char *features = opener == '[' ? open + 1 : opener == 'C' ? "-syllabic" : "+syllabic";
        if (!class_parse(term.natural_class, inventory, features, error)) {
            return false;
        }
        text = close + 1;
    }
}

static bool parse_rule(SoundRule *rule, const Inventory *inventory, GError **error) {
    enum { FROM = 1, TO, INITIAL, LEFT, RIGHT, FINAL, N_PARTS };
    g_autoptr(GRegex) shape =
        g_regex_new("^([^/#]*?)(?:→|->)([^/#[]*)"
                    "(?:/\\s*(#?)((?:\\[[^]]*]|[^#_[])*+)_+([^#]*)(#?)\\s*)?$",
                    0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(shape, rule->text, 0, &match)) {
        return FAIL(error, "write it as \"A → B\" or \"A → B / C __ D\", where B is segments");
    }
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < N_PARTS; i++) {
        char *part = g_match_info_fetch(match, i);
        g_ptr_array_add(owned, part == NULL ? g_strdup("") : part);
    }
    char **parts = (char **)owned->pdata;
    rule->is_initial = parts[INITIAL][0] != '\0';
    rule->is_final = parts[FINAL][0] != '\0';
    if (!parse_terms(rule, inventory, parts[LEFT], error)) {
        return false;
    }
    rule->start = rule->terms->len;
    if (!parse_terms(rule, inventory, parts[FROM], error)) {
        return false;
    }
    rule->end = rule->terms->len;
    return parse_terms(rule, inventory, parts[RIGHT], error) &&
           parse_segments(rule->replacement, inventory, parts[TO], error);
}

bool phonology_declare(GPtrArray *phonology, const Inventory *inventory, const char *text,
                       GError **error) {
    if (parse_rule(add_rule(phonology, text), inventory, error)) {
        return true;
    }
    g_ptr_array_remove_index(phonology, phonology->len - 1);
    g_prefix_error(error, "in the phonological rule \"%s\": ", text);
    return false;
}

void phonology_extend(GPtrArray *phonology, const GPtrArray *other) {
    for (size_t i = 0; i < other->len; i++) {
        g_ptr_array_add(phonology, g_atomic_rc_box_acquire(g_ptr_array_index(other, i)));
    }
}

const char *phonology_rule_text(const GPtrArray *phonology, size_t index) {
    return ((const SoundRule *)g_ptr_array_index(phonology, index))->text;
}

static bool terms_match(const SoundRule *rule, const Inventory *inventory,
                        const Segment *segments) {
    for (size_t i = 0; i < rule->terms->len; i++) {
        const Term *term = &g_array_index(rule->terms, Term, i);
        if (term->natural_class == NULL
                ? term->segment != segments[i]
                : !class_contains(term->natural_class, inventory, segments[i])) {
            return false;
        }
    }
    return true;
}

/* Where A starts at the leftmost place where the rule would change the form, or NOT_FOUND. */
static size_t find_target(const SoundRule *rule, const Inventory *inventory, Form form) {
    if (rule->terms->len > form.length) {
        return NOT_FOUND;
    }
    size_t last = form.length - rule->terms->len;
    for (size_t at = rule->is_final ? last : 0; at <= (rule->is_initial ? 0 : last); at++) {
        if (terms_match(rule, inventory, form.segments + at) &&
            !forms_equal(form_slice(form, at + rule->start, at + rule->end),
                         form_of(rule->replacement))) {
            return at + rule->start;
        }
    }
    return NOT_FOUND;
}

/* False if the result would be too long. */
static bool replace_target(DerivedForm *form, const SoundRule *rule, size_t at) {
    Form replacement = form_of(rule->replacement);
    size_t rest = at + rule->end - rule->start;
    size_t n_rest = form->length - rest;
    if (at + replacement.length + n_rest > DERIVED_LENGTH_LIMIT) {
        return false;
    }
    memmove(form->segments + at + replacement.length, form->segments + rest,
            n_rest * sizeof(Segment));
    for (size_t i = 0; i < replacement.length; i++) {
        form->segments[at + i] = replacement.segments[i];
    }
    form->length = at + replacement.length + n_rest;
    return true;
}

bool phonology_apply(DerivedForm *form, const GPtrArray *phonology, const Inventory *inventory,
                     GError **error) {
    size_t length = form->length;
    size_t most_passes = length * length + phonology->len + 16; /* each segment past every other */
    bool has_changed = true;
    for (size_t pass = 0; has_changed; pass++) {
        has_changed = false;
        for (size_t i = 0; i < phonology->len; i++) {
            const SoundRule *rule = g_ptr_array_index(phonology, i);
            size_t at = find_target(rule, inventory, derived_form(form));
            if (at == NOT_FOUND || (rule->is_learnt && pass >= length)) {
                continue;
            }
            if (pass < most_passes && replace_target(form, rule, at)) {
                has_changed = true;
            } else if (!rule->is_learnt) {
                return FAIL(error,
                            "the phonological rule \"%s\" never stops applying, since its "
                            "context is met again afterwards",
                            rule->text);
            }
        }
    }
    return true;
}

bool phonology_mark_hits(GArray *sites, const GPtrArray *phonology, const Training *training,
                         size_t pattern, GError **error) {
    const ChangePattern *change = training_pattern(training, pattern);
    DerivedForm derived;
    for (size_t i = 0; i < sites->len; i++) {
        Site *site = &g_array_index(sites, Site, i);
        const FormPair *pair = &training->pairs[site->pair];
        change_make(&derived, change, pair->input, site->position);
        if (!phonology_apply(&derived, phonology, training->inventory, error)) {
            g_prefix_error(error, "in deriving from \"%s\", ", pair->entry->word->form);
            return false;
        }
        site->is_hit = forms_equal(derived_form(&derived), pair->output);
    }
    return true;
}
