#include "render/render.h"

#include "render/json.h"
#include "render/markup.h"
#include "render/picture.h"

struct Transcript {
    Page page; /* with no markup for JSON */
    size_t count;
};

static const struct {
    const char *extension;
    const Markup *markup;
} formats[] = {
    [FORMAT_TEXT] = {"txt", &terminal_markup},    [FORMAT_JSON] = {"json", NULL},
    [FORMAT_MARKDOWN] = {"md", &markdown_markup}, [FORMAT_LATEX] = {"tex", &latex_markup},
    [FORMAT_HTML] = {"html", &html_markup},
};

static Page page_for(GString *out, const RenderOptions *options) {
    Page page = {.out = out, .markup = formats[options->format].markup, .options = *options};
    if (options->format != FORMAT_TEXT) {
        page.options.width = 0;
        page.options.colour = false;
    }
    return page;
}

Transcript *transcript_begin(GString *out, const RenderOptions *options, const char *title) {
    Transcript *transcript = g_new0(Transcript, 1);
    transcript->page = page_for(out, options);
    transcript->page.is_whole_run = true;
    const Markup *markup = transcript->page.markup;
    g_autofree char *name = g_utf8_make_valid(title == NULL ? "" : title, -1);
    if (markup == NULL) {
        g_string_append(out, "{\"script\": ");
        json_append_string(out, name);
        g_string_append(out, ", \"results\": [");
    } else if (markup->begin != NULL) {
        markup->begin(&transcript->page, name);
    }
    return transcript;
}

bool transcript_add(GString *out, Transcript *transcript, const Doc *doc, GError **error) {
    Page *page = &transcript->page;
    if (page->markup == NULL) {
        g_string_append(out, transcript->count++ == 0 ? "\n" : ",\n");
        json_append(out, doc, page->options.digits);
        return true;
    }
    page->out = out;
    return page_add(page, doc, error);
}

void transcript_end(GString *out, Transcript *transcript) {
    Page *page = &transcript->page;
    page->out = out;
    if (page->markup == NULL) {
        g_string_append(out, "\n]}\n");
    } else if (page->markup->end != NULL) {
        page->markup->end(page);
    }
    g_free(transcript);
}

/* A file holds the value alone, to be included elsewhere; only HTML needs a frame around it. */
static bool append_file(GString *out, const Doc *doc, const RenderOptions *options,
                        GError **error) {
    if (options->format == FORMAT_JSON) {
        json_append(out, doc, options->digits);
        g_string_append_c(out, '\n');
        return true;
    }
    if (options->format == FORMAT_HTML) {
        Transcript *transcript = transcript_begin(out, options, NULL);
        transcript->page.is_whole_run = false;
        bool ok = transcript_add(out, transcript, doc, error);
        transcript_end(out, transcript);
        return ok;
    }
    Page page = page_for(out, options);
    if (!page_add(&page, doc, error)) {
        return false;
    }
    if (page.markup->complete_fragment != NULL) {
        page.markup->complete_fragment(out);
    }
    return true;
}

GBytes *render_file(const Doc *doc, const char *extension, int digits, GError **error) {
    for (Format format = 0; format < G_N_ELEMENTS(formats); format++) {
        if (g_str_equal(extension, formats[format].extension)) {
            g_autoptr(GString) out = g_string_new(NULL);
            RenderOptions options = {.format = format, .digits = digits};
            return append_file(out, doc, &options, error)
                       ? g_string_free_to_bytes(g_steal_pointer(&out))
                       : NULL;
        }
    }
    return picture_file(doc, extension, error);
}
