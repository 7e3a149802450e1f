#include "render/picture.h"

#include "base/error.h"
#include "render/graph.h"
#include "render/plot.h"
#include "render/program.h"

static const Program rsvg_convert = {"rsvg-convert", "make PDF and PNG files", "librsvg2-bin",
                                     "librsvg"};

bool picture_append_svg(GString *out, const Doc *doc, GError **error) {
    if (doc->kind == DOC_GRAPH) {
        return graph_append_svg(out, doc, error);
    }
    plot_append_svg(out, doc->plot);
    return true;
}

static GBytes *dot_file(const Doc *doc, GError **error) {
    if (doc->kind != DOC_GRAPH) {
        return FAIL_NULL(error, "only a diagram made by hasse can be saved as .dot");
    }
    GString *out = g_string_new(NULL);
    graph_append_dot(out, doc);
    return g_string_free_to_bytes(out);
}

GBytes *picture_file(const Doc *doc, const char *extension, GError **error) {
    static const char *const extensions[] = {"svg", "pdf", "png", NULL};
    static const char *const to_pdf[] = {"--format=pdf", NULL};
    static const char *const to_png[] = {"--format=png", "--zoom=3", "--background-color=white",
                                         NULL};
    if (g_str_equal(extension, "dot")) {
        return dot_file(doc, error);
    }
    if (!g_strv_contains(extensions, extension)) {
        return FAIL_NULL(
            error,
            "there is no format for files that end in \".%s\"; use .csv, .xlsx, .json, .txt, .tex "
            "or .html (which a word processor opens), or for a picture .pdf, .svg or .png",
            extension);
    }
    if (doc->kind != DOC_GRAPH && doc->kind != DOC_PLOT) {
        return FAIL_NULL(error,
                         "only one picture, made by plot or hasse, can be saved as .%s; anything "
                         "can be saved as .tex, .html, .md, .txt or .json",
                         extension);
    }
    g_autoptr(GString) svg = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    if (!picture_append_svg(svg, doc, error)) {
        return NULL;
    }
    if (g_str_equal(extension, "svg")) {
        return g_string_free_to_bytes(g_steal_pointer(&svg));
    }
    return program_convert(&rsvg_convert, g_str_equal(extension, "pdf") ? to_pdf : to_png, svg,
                           error);
}
