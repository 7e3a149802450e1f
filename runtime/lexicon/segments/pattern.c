#include "lexicon/segments/pattern.h"

#include <string.h>

#include "base/error.h"
#include "lexicon/segments/respell.h"

enum { LONG_SUBJECT = 1024, PATTERN_LENGTH_LIMIT = 100000, RESPELT_LENGTH_LIMIT = 10000000 };

struct Pattern {
    char *source;
    Inventory *inventory; /* or NULL */
    bool skips_dots;

    /* A GRegex takes some 300 ns to fail, so plain text is sought with strstr. */
    GRegex *regex; /* NULL if the whole pattern is plain text */
    char *lead;    /* plain text that every match starts with */
};

/* Whether `test` holds at some place in the pattern that is not inside a piece of syntax. */
static bool has_piece(const char *source, bool (*test)(const char *at)) {
    for (const char *at = source; *at != '\0';) {
        if (test(at)) {
            return true;
        }
        size_t length = regex_syntax_length(at);
        at += MAX(length, 1);
    }
    return false;
}

static bool is_class(const char *at) {
    return *at == '<' &&
           g_regex_match_simple("<(?:[-+−]\\pL|\\pL[\\w -]*[: ]\\d+(?:\\.\\.|[,>]))", at,
                                G_REGEX_ANCHORED, 0) &&
           strchr(at, '>') != NULL;
}

static bool is_dot(const char *at) {
    return g_str_has_prefix(at, "\\.") || g_str_has_prefix(at, "[.") || g_str_has_prefix(at, "[^.");
}

static bool has_byte_escape(const char *source) {
    for (const char *at = source; (at = strchr(at, '\\')) != NULL && at[1] != '\0'; at += 2) {
        if (at[1] == 'C') {
            return true;
        }
    }
    return false;
}

bool pattern_has_classes(const char *source) {
    return has_piece(source, is_class);
}

static bool is_cover_symbol(const char *at) {
    return *at == 'C' || *at == 'V';
}

bool pattern_has_cover_symbols(const char *source) {
    return has_piece(source, is_cover_symbol);
}

char *pattern_unmentioned_marks(const char *source) {
    GString *marks = g_string_new(NULL);
    for (const char *mark = PUNCTUATION; *mark != '\0'; mark++) {
        /* A hyphen is literal only outside a class or set. */
        bool is_literal =
            *mark == '/' ? strchr(source, '/') != NULL
                         : *mark == '-' && g_regex_match_simple("^(?:<[^>]*>|\\[[^]]*]|[^-<[])*+-",
                                                                source, 0, 0);
        if (!is_literal && strstr(source, (char[]){'\\', *mark, '\0'}) == NULL) {
            g_string_append_c(marks, *mark);
        }
    }
    if (!g_regex_match_simple("[" STRESS_MARKS "]|\\+stress", source, 0, 0)) {
        g_string_append(marks, STRESS_MARKS);
    }
    return g_string_free(marks, FALSE);
}

/* GLib's messages are "Error while ... ‘pattern’ at char 3: cause". */
static bool fail_with_cause(GError **error, const Pattern *pattern, const char *what,
                            const GError *cause) {
    const char *colon = g_strrstr(cause->message, ": ");
    return FAIL(error, "the pattern \"%s\" %s: %s", pattern->source, what,
                colon != NULL ? colon + 2 : cause->message);
}

/* The pattern with each # outside a set as the edge of a word. */
static char *expand_word_edges(const char *source) {
    GString *out = g_string_new(NULL);
    bool in_set = false;
    for (const char *at = source; *at != '\0';) {
        size_t length = MAX(regex_syntax_length(at), 1);
        in_set = length == 1 ? *at == '[' || (in_set && *at != ']') : in_set;
        if (*at == '#' && !in_set) {
            g_string_append(out, "(?:^|$|\\#)");
        } else {
            g_string_append_len(out, at, (gssize)length);
        }
        at += length;
    }
    return g_string_free(out, FALSE);
}

static char *find_lead(const char *expression) {
    const char *end = expression + strcspn(expression, "\\^$.|?*+()[]{}");
    if (*end != '\0' && end > expression && strchr("?*{\\", *end) != NULL) {
        end = g_utf8_prev_char(end);
    }
    return g_strndup(expression, strchr(expression, '|') != NULL ? 0 : end - expression);
}

Pattern *pattern_new(const char *source, const Inventory *inventory, bool is_over_forms,
                     GError **error) {
    if (strlen(source) > PATTERN_LENGTH_LIMIT) {
        return REFUSE_NULL(error, "a pattern takes at most %d bytes", PATTERN_LENGTH_LIMIT);
    }
    if (has_byte_escape(source)) {
        return FAIL_NULL(error, "\\C in a pattern would split characters; . matches any one");
    }
    g_autoptr(Pattern) pattern = g_new0(Pattern, 1);
    pattern->source = g_strdup(source);
    pattern->inventory = inventory != NULL ? inventory_ref(inventory) : NULL;
    is_over_forms |= inventory != NULL;
    pattern->skips_dots = is_over_forms && !has_piece(source, is_dot);
    g_autofree char *expression =
        inventory != NULL ? respell_pattern(source, inventory, error) : g_strdup(source);
    if (expression != NULL && is_over_forms) {
        g_autofree char *unexpanded = expression;
        expression = expand_word_edges(unexpanded);
    }
    if (expression == NULL) {
        return NULL;
    }
    pattern->lead = find_lead(expression);
    if (inventory != NULL || *expression == '\0' || strcmp(pattern->lead, expression) != 0) {
        g_autoptr(GError) cause = NULL;
        pattern->regex = g_regex_new(expression, 0, 0, &cause);
        if (pattern->regex == NULL) {
            fail_with_cause(error, pattern, "is malformed", cause);
            return NULL;
        }
    }
    return g_steal_pointer(&pattern);
}

void pattern_free(Pattern *pattern) {
    g_clear_pointer(&pattern->inventory, inventory_unref);
    g_clear_pointer(&pattern->regex, g_regex_unref);
    g_free(pattern->source);
    g_free(pattern->lead);
    g_free(pattern);
}

/* A walk over the matches in one text. */
typedef struct {
    const Pattern *pattern;
    const char *subject; /* what the expression sees: the text, or `respelt` */
    size_t size;
    GString *respelt;
    GArray *origins; /* for each byte of `respelt`, the Extent of its character in the text */
    GRegex *native;  /* for a long subject; or NULL */
    GMatchInfo *info;
    Extent found;  /* in the subject */
    size_t resume; /* where the next match is sought */
    GError *failure;
} Search;

static void search_clear(Search *search) {
    if (search->respelt != NULL) {
        g_string_free(search->respelt, TRUE);
        g_array_unref(search->origins);
    }
    g_clear_pointer(&search->info, g_match_info_unref);
    g_clear_pointer(&search->native, g_regex_unref);
    g_clear_error(&search->failure);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static void add_character(Search *search, gunichar character, Extent origin) {
    g_string_append_unichar(search->respelt, character);
    while (search->origins->len < search->respelt->len) {
        g_array_append_val(search->origins, origin);
    }
}

static void add_dots(Search *search, const char *text, size_t start, size_t end) {
    for (size_t i = start; i < end && !search->pattern->skips_dots; i++) {
        if (text[i] == '.') {
            add_character(search, '.', (Extent){i, i + 1});
        }
    }
}

static bool respell_segments(Search *search, const char *text, GError **error) {
    const Inventory *inventory = search->pattern->inventory;
    g_autoptr(GArray) segments = segments_new();
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(guint32));
    if (!form_parse_located(segments, starts, inventory, text, error)) {
        return false;
    }
    size_t end = 0;
    for (size_t i = 0; i < segments->len; i++) {
        Segment segment = g_array_index(segments, Segment, i);
        size_t start = g_array_index(starts, guint32, i);
        add_dots(search, text, end, start);
        end = start + strlen(inventory->symbols[segment]);
        add_character(search, respell_segment(inventory, segment), (Extent){start, end});
    }
    add_dots(search, text, end, search->size);
    return true;
}

static bool search_start(Search *search, const Pattern *pattern, const char *text, GError **error) {
    *search = (Search){.pattern = pattern, .subject = text, .size = strlen(text)};
    if (pattern->inventory == NULL && (!pattern->skips_dots || strchr(text, '.') == NULL)) {
        return true;
    }
    if (search->size > RESPELT_LENGTH_LIMIT) {
        return REFUSE(error, "a form that is searched by segments takes at most %d bytes",
                      RESPELT_LENGTH_LIMIT);
    }
    search->respelt = g_string_sized_new(search->size);
    search->origins = g_array_sized_new(FALSE, FALSE, sizeof(Extent), search->size);
    if (pattern->inventory != NULL && !respell_segments(search, text, error)) {
        return false;
    }
    for (const char *at = text; pattern->inventory == NULL && *at; at = g_utf8_next_char(at)) {
        if (*at != '.') {
            add_character(search, g_utf8_get_char(at),
                          (Extent){at - text, g_utf8_next_char(at) - text});
        }
    }
    search->subject = search->respelt->str;
    search->size = search->respelt->len;
    return true;
}

/* Where a group of the last match lies in the subject; empty if it took no part. */
static Extent group_extent(const Search *search, int group) {
    int start = -1;
    int end = -1;
    g_match_info_fetch_pos(search->info, group, &start, &end);
    return start < 0 ? (Extent){0, 0} : (Extent){start, MAX(start, end)};
}

static bool run_regex(Search *search, const GRegex *regex, size_t offset) {
    g_clear_pointer(&search->info, g_match_info_unref);
    if (!g_regex_match_full(regex, search->subject, (gssize)search->size, (int)offset, 0,
                            &search->info, &search->failure)) {
        return false;
    }
    search->found = group_extent(search, 0);
    return true;
}

static bool search_from(Search *search, size_t offset) {
    const Pattern *pattern = search->pattern;
    const char *at =
        offset <= search->size ? strstr(search->subject + offset, pattern->lead) : NULL;
    if (at == NULL) {
        return false;
    }
    offset = at - search->subject;
    if (pattern->regex == NULL) {
        search->found = (Extent){offset, offset + strlen(pattern->lead)};
        return true;
    }
    /* Unless it is compiled to machine code, a GRegex checks all the rest of the subject's UTF-8
     * at each match, which takes quadratic time. But machine code may run out of stack. */
    if (search->native == NULL && search->size > LONG_SUBJECT) {
        search->native =
            g_regex_new(g_regex_get_pattern(pattern->regex), G_REGEX_OPTIMIZE, 0, NULL);
    }
    if (search->native != NULL) {
        bool is_found = run_regex(search, search->native, offset);
        if (search->failure == NULL) {
            return is_found;
        }
        g_clear_error(&search->failure);
    }
    return run_regex(search, pattern->regex, offset);
}

/* The place of the character after the one at that offset; past the subject at its end. */
static size_t next_character(const Search *search, size_t offset) {
    return g_utf8_next_char(search->subject + offset) - search->subject;
}

static bool search_next(Search *search) {
    if (!search_from(search, search->resume)) {
        return false;
    }
    Extent found = search->found;
    search->resume = found.end > MAX(found.start, search->resume)
                         ? found.end
                         : next_character(search, MAX(found.end, search->resume));
    return true;
}

static bool search_finish(const Search *search, GError **error) {
    return search->failure == NULL ||
           fail_with_cause(error, search->pattern, "could not be matched", search->failure);
}

static Extent in_text(const Search *search, Extent extent) {
    if (search->respelt == NULL) {
        return extent;
    }
    if (search->size == 0) {
        return (Extent){0, 0};
    }
    const Extent *origins = &g_array_index(search->origins, Extent, 0);
    size_t start =
        extent.start < search->size ? origins[extent.start].start : origins[search->size - 1].end;
    return (Extent){start, extent.end > extent.start ? origins[extent.end - 1].end : start};
}

bool pattern_find_all(GArray *extents, const Pattern *pattern, const char *text, size_t limit,
                      GError **error) {
    g_auto(Search) search = {0};
    if (!search_start(&search, pattern, text, error)) {
        return false;
    }
    while (search_next(&search)) {
        if (extents->len == limit) {
            return REFUSE(error, "the pattern has more than %zu matches", limit);
        }
        Extent extent = in_text(&search, search.found);
        g_array_append_val(extents, extent);
    }
    return search_finish(&search, error);
}

bool pattern_count(size_t *count, const Pattern *pattern, const char *text, GError **error) {
    g_auto(Search) search = {0};
    if (!search_start(&search, pattern, text, error)) {
        return false;
    }
    *count = 0;
    for (size_t offset = 0; search_from(&search, offset); ++*count) {
        offset = next_character(&search, MAX(search.found.start, offset));
    }
    return search_finish(&search, error);
}

static bool check_replacement(const Pattern *pattern, const char *by, GError **error) {
    for (const char *at = by; (at = strchr(at, '\\')) != NULL && at[1] != '\0'; at += 2) {
        int groups = pattern->regex != NULL ? g_regex_get_capture_count(pattern->regex) : 0;
        if (g_ascii_digit_value(at[1]) > groups) {
            return FAIL(error, "\"%s\" refers to group %c, but the pattern \"%s\" has %d", by,
                        at[1], pattern->source, groups);
        }
    }
    return true;
}

static void append_replacement(GString *out, const Search *search, const char *text, const char *by,
                               size_t limit) {
    for (const char *at = by; *at != '\0' && out->len <= limit; at++) {
        if (*at == '\\' && g_ascii_isdigit(at[1])) {
            int group = g_ascii_digit_value(*++at);
            Extent extent =
                in_text(search, group == 0 ? search->found : group_extent(search, group));
            g_string_append_len(out, text + extent.start, (gssize)(extent.end - extent.start));
        } else {
            at += at[0] == '\\' && at[1] == '\\';
            g_string_append_c(out, *at);
        }
    }
}

bool pattern_replace(GString **result, const Pattern *pattern, const char *text, const char *by,
                     size_t limit, GError **error) {
    g_auto(Search) search = {0};
    *result = NULL;
    if (!check_replacement(pattern, by, error) || !search_start(&search, pattern, text, error)) {
        return false;
    }
    g_autoptr(GString) out = NULL;
    size_t copied = 0;
    while ((out == NULL || out->len <= limit) && search_next(&search)) {
        Extent extent = in_text(&search, search.found);
        out = out != NULL ? out : g_string_new(NULL);
        g_string_append_len(out, text + copied, (gssize)(MAX(extent.start, copied) - copied));
        append_replacement(out, &search, text, by, limit);
        copied = MAX(extent.end, copied);
    }
    if (out != NULL && g_string_append(out, text + copied)->len > limit) {
        return REFUSE(error, "the replacements make a text of more than %zu bytes", limit);
    }
    if (!search_finish(&search, error)) {
        return false;
    }
    *result = g_steal_pointer(&out);
    return true;
}

bool pattern_try(bool *matches, bool *may_grow, const Pattern *pattern, Form form, GError **error) {
    g_autoptr(GString) subject = g_string_new(NULL);
    for (size_t i = 0; i < form.length; i++) {
        g_string_append_unichar(subject, respell_segment(pattern->inventory, form.segments[i]));
    }
    g_auto(Search) search = {.pattern = pattern};
    *matches = g_regex_match_full(pattern->regex, subject->str, (gssize)subject->len, 0,
                                  G_REGEX_MATCH_ANCHORED | G_REGEX_MATCH_PARTIAL_SOFT, &search.info,
                                  &search.failure);
    *may_grow = *matches || g_match_info_is_partial_match(search.info);
    return search_finish(&search, error);
}
