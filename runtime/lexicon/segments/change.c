#include "lexicon/segments/change.h"

#include <string.h>

#include "base/error.h"

static size_t common_suffix(Form a, Form b, size_t limit) {
    size_t length = 0;
    while (length < limit &&
           a.segments[a.length - 1 - length] == b.segments[b.length - 1 - length]) {
        length++;
    }
    return length;
}

Change change_factor(Form input, Form output) {
    size_t shorter = MIN(input.length, output.length);
    size_t before = forms_common_prefix(input, output, shorter);
    size_t after = common_suffix(input, output, shorter - before);
    if (before > 0 && after > 0 && common_suffix(input, output, shorter) == shorter) {
        before = 0;
        after = shorter;
    }
    return (Change){
        .kind = after == 0    ? CHANGE_SUFFIX
                : before == 0 ? CHANGE_PREFIX
                              : CHANGE_INFIX,
        .before = before,
        .after = after,
        .from = form_slice(input, before, input.length - after),
        .to = form_slice(output, before, output.length - after),
    };
}

static void append_side(GString *out, const Inventory *inventory, Form side) {
    if (side.length == 0) {
        g_string_append(out, "∅");
    }
    form_append(out, inventory, side, false);
}

void change_append(GString *out, const Inventory *inventory, Form from, Form to) {
    append_side(out, inventory, from);
    g_string_append(out, " → ");
    append_side(out, inventory, to);
}

/* Some transcriptions use # for a vowel. */
static const char *word_edge(const Inventory *inventory) {
    return inventory_find(inventory, "#") == NO_SEGMENT ? "#" : "##";
}

/* The length of the shortest stretch from `start` that does not occur again further right. */
static size_t shortest_last_stretch(Form form, size_t start) {
    Form rest = form_slice(form, start, form.length);
    size_t repeated = 0;
    for (size_t shift = 1; shift + repeated < rest.length; shift++) {
        Form later = form_slice(rest, shift, rest.length);
        size_t length = forms_common_prefix(rest, later, later.length);
        repeated = MAX(repeated, length);
    }
    return repeated + 1;
}

void change_append_atom(GString *out, const Inventory *inventory, Form input, Form output) {
    Change change = change_factor(input, output);
    change_append(out, inventory, change.from, change.to);
    if (change.kind == CHANGE_SUFFIX) {
        if (change.from.length > 0) {
            g_string_append_printf(out, " / __ %s", word_edge(inventory));
        }
        return;
    }
    size_t stretch = shortest_last_stretch(input, change.before);
    if (stretch <= change.from.length) {
        return;
    }
    if (change.kind == CHANGE_PREFIX) {
        g_string_append_printf(out, " / %s __", word_edge(inventory));
    } else {
        g_string_append(out, " / __ ");
        form_append(out, inventory,
                    form_slice(input, change.before + change.from.length, change.before + stretch),
                    false);
    }
}

/* An atom taken apart: its segments are the left context, A, the right context, and B. */
typedef struct {
    GArray *segments;
    size_t from_start, from_end, to_start;
    bool at_start, at_end;
} Rewriting;

/* Ends the text at the separator, and gives what follows it; NULL if there is none. */
static char *cut(char *text, const char *separator) {
    char *at = strstr(text, separator);
    if (at == NULL) {
        return NULL;
    }
    *at = '\0';
    return at + strlen(separator);
}

static bool parse_side(GArray *segments, const Inventory *inventory, char *text, GError **error) {
    return form_parse(segments, inventory, g_strstrip(text), error);
}

static bool parse_atom(Rewriting *rewriting, const Inventory *inventory, const char *atom,
                       GError **error) {
    g_autofree char *from = g_strdup(atom);
    char *to = cut(from, "→");
    to = to != NULL ? to : cut(from, "->");
    char *left = to != NULL ? cut(to, " / ") : NULL;
    char *right = left != NULL ? cut(left, "__") : NULL;
    if (to == NULL || (left != NULL && right == NULL)) {
        return FAIL(error, "\"%s\" is not a change such as \"e → jé\" or \"d → t / __ #\"", atom);
    }
    char nothing[] = "";
    if (left == NULL) {
        left = right = nothing;
    }
    const char *edge = word_edge(inventory);
    rewriting->at_start = g_str_has_prefix(g_strchug(left), edge);
    rewriting->at_end = g_str_has_suffix(g_strchomp(right), edge);
    left += rewriting->at_start ? strlen(edge) : 0;
    right[strlen(right) - (rewriting->at_end ? strlen(edge) : 0)] = '\0';

    GArray *segments = rewriting->segments;
    bool ok = parse_side(segments, inventory, left, error);
    rewriting->from_start = segments->len;
    ok = ok && parse_side(segments, inventory, from, error);
    rewriting->from_end = segments->len;
    ok = ok && parse_side(segments, inventory, right, error);
    rewriting->to_start = segments->len;
    return ok && parse_side(segments, inventory, to, error);
}

static void append_form(GArray *result, Form form) {
    g_array_append_vals(result, form.segments, form.length);
}

ChangeResult change_apply(GArray *result, const Inventory *inventory, const char *atom, Form form,
                          GError **error) {
    g_autoptr(GArray) segments = segments_new();
    Rewriting rewriting = {.segments = segments};
    if (!parse_atom(&rewriting, inventory, atom, error)) {
        return CHANGE_MALFORMED;
    }
    Form sought = form_slice(form_of(segments), 0, rewriting.to_start);
    for (size_t end = form.length + 1; end-- > sought.length;) {
        size_t start = end - sought.length;
        if ((!rewriting.at_start || start == 0) && (!rewriting.at_end || end == form.length) &&
            forms_equal(form_slice(form, start, end), sought)) {
            append_form(result, form_slice(form, 0, start + rewriting.from_start));
            append_form(result, form_slice(form_of(segments), rewriting.to_start, segments->len));
            append_form(result, form_slice(form, start + rewriting.from_end, form.length));
            return CHANGE_APPLIED;
        }
    }
    return CHANGE_INAPPLICABLE;
}
