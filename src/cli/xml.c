#include "cli/xml.h"

#include "dml/support/failure.h"
#include "dml/support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 64, NAME_SIZE = 256 };

static const char blanks[] = " \t\r\n";

typedef struct {
    const char *at; /* After a failure, its place. */
    cli_xml_visitor *visit;
    void *user;
} reader;

typedef struct {
    char name[NAME_SIZE];
    const char *start;
    unsigned depth;
    dml_text *text;
    bool has_children;
} element;

static bool sees(const reader *r, const char *word)
{
    return strncmp(r->at, word, strlen(word)) == 0;
}

static bool take(reader *r, const char *word)
{
    bool is_there = sees(r, word);
    r->at += is_there ? strlen(word) : 0;
    return is_there;
}

static void skip_blanks(reader *r)
{
    r->at += strspn(r->at, blanks);
}

static ferry_status skip_past(reader *r, const char *end, const char *what)
{
    const char *found = strstr(r->at, end);
    if (!found)
        return DML_MISTAKE("%s has no closing %s", what, end);
    r->at = found + strlen(end);
    return FERRY_OK;
}

/** Comments and instructions, such as the declaration. */
static ferry_status skip_asides(reader *r)
{
    for (;;) {
        if (take(r, "<!--"))
            DML_TRY(skip_past(r, "-->", "a comment"));
        else if (take(r, "<?"))
            DML_TRY(skip_past(r, "?>", "a declaration"));
        else
            return FERRY_OK;
    }
}

static ferry_status skip_blanks_and_asides(reader *r)
{
    do {
        skip_blanks(r);
        DML_TRY(skip_asides(r));
    } while (*r->at && strchr(blanks, *r->at));
    return FERRY_OK;
}

static ferry_status skip_quoted(reader *r)
{
    if (take(r, "\""))
        return skip_past(r, "\"", "a value");
    return take(r, "'") ? skip_past(r, "'", "a value") : DML_MISTAKE("expected a value in quotes");
}

static ferry_status skip_doctype(reader *r)
{
    for (;;) {
        r->at += strcspn(r->at, "\"'[>");
        if (take(r, ">"))
            return skip_blanks_and_asides(r);
        if (!*r->at)
            return DML_MISTAKE("the DOCTYPE has no closing >");
        if (sees(r, "["))
            return DML_MISTAKE("Ferry does not read a DOCTYPE that has definitions; remove it");
        DML_TRY(skip_quoted(r));
    }
}

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || (c && strchr("_:.-", c)) || (unsigned char)c >= 0x80;
}

static ferry_status read_name(reader *r, char out[NAME_SIZE])
{
    size_t length = 0;
    while (is_in_name(r->at[length]))
        length++;
    if (length == 0)
        return DML_MISTAKE(*r->at ? "expected a name" : "the file ends inside a tag");
    if (length >= NAME_SIZE)
        return DML_MISTAKE("a name is longer than %d bytes", NAME_SIZE - 1);
    memcpy(out, r->at, length);
    out[length] = '\0';
    r->at += length;
    return FERRY_OK;
}

static ferry_status skip_attributes(reader *r)
{
    for (skip_blanks(r); !sees(r, ">") && !sees(r, "/>"); skip_blanks(r)) {
        char name[NAME_SIZE];
        if (*r->at && !is_in_name(*r->at))
            return DML_MISTAKE("expected > to end the tag");
        DML_TRY(read_name(r, name));
        skip_blanks(r);
        if (!take(r, "="))
            return DML_MISTAKE("expected = after the attribute '%s'", name);
        skip_blanks(r);
        DML_TRY(skip_quoted(r));
    }
    return FERRY_OK;
}

/** No setting takes a character beyond ASCII, so such a one stays as it is written. */
static ferry_status read_numbered_character(reader *r, dml_text **text)
{
    const char *start = r->at;
    int base = take(r, "&#x") ? 16 : take(r, "&#") ? 10 : 0;
    size_t length = strspn(r->at, base == 16 ? "0123456789abcdefABCDEF" : "0123456789");
    unsigned long code = base && length ? strtoul(r->at, NULL, base) : 0;
    r->at += length;
    if (code == 0 || !take(r, ";"))
        return DML_MISTAKE("this & begins no entity that XML knows; write it as &amp;");
    return code < 0x80 ? dml_text_repeat(text, (char)code, 1)
                       : dml_text_append(text, start, (size_t)(r->at - start));
}

static ferry_status read_entity(reader *r, dml_text **text)
{
    static const char *const names[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&apos;"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (take(r, names[i]))
            return dml_text_append(text, &"<>&\"'"[i], 1);
    return read_numbered_character(r, text);
}

/** Up to the next tag, or the end. */
static ferry_status read_text(reader *r, dml_text **text)
{
    for (;;) {
        DML_TRY(skip_asides(r));
        const char *start = r->at;
        if (take(r, "<![CDATA[")) {
            start = r->at;
            DML_TRY(skip_past(r, "]]>", "a CDATA section"));
            DML_TRY(dml_text_append(text, start, (size_t)(r->at - start) - strlen("]]>")));
        } else if (sees(r, "&")) {
            DML_TRY(read_entity(r, text));
        } else if (*r->at && !sees(r, "<")) {
            r->at += strcspn(r->at, "<&");
            DML_TRY(dml_text_append(text, start, (size_t)(r->at - start)));
        } else {
            return FERRY_OK;
        }
    }
}

static ferry_status read_element(reader *r, unsigned depth);

static ferry_status read_contents(reader *r, element *e)
{
    for (;;) {
        DML_TRY(read_text(r, &e->text));
        if (!*r->at) {
            r->at = e->start;
            return DML_MISTAKE("<%s> is never closed", e->name);
        }
        if (take(r, "</"))
            break;
        e->has_children = true;
        DML_TRY(read_element(r, e->depth + 1));
    }
    char name[NAME_SIZE];
    DML_TRY(read_name(r, name));
    if (strcmp(name, e->name) != 0)
        return DML_MISTAKE("expected </%s>, not </%s>", e->name, name);
    skip_blanks(r);
    return take(r, ">") ? FERRY_OK : DML_MISTAKE("expected > to end the tag");
}

static const char *trim(dml_text *text)
{
    if (!text)
        return "";
    while (text->length > 0 && strchr(blanks, text->chars[text->length - 1]))
        text->chars[--text->length] = '\0';
    return text->chars + strspn(text->chars, blanks);
}

static ferry_status visit_element(reader *r, element *e)
{
    const char *text = trim(e->text);
    if (!*text && (e->has_children || e->depth == 0))
        return FERRY_OK;
    ferry_status status = r->visit(r->user, e->name, text);
    r->at = status == FERRY_OK ? r->at : e->start;
    return status;
}

static ferry_status read_element(reader *r, unsigned depth)
{
    element e = {.start = r->at, .depth = depth};
    if (!take(r, "<"))
        return DML_MISTAKE("expected XML, such as <root><setting>value</setting></root>");
    if (depth >= MOST_DEPTH)
        return DML_MISTAKE("elements are nested more than %d deep", MOST_DEPTH);
    DML_TRY(read_name(r, e.name));
    DML_TRY(skip_attributes(r));

    ferry_status status = take(r, ">") ? read_contents(r, &e) : skip_past(r, "/>", "a tag");
    if (status == FERRY_OK)
        status = visit_element(r, &e);
    dml_text_release(e.text);
    return status;
}

static ferry_status read_document(reader *r)
{
    DML_TRY(skip_blanks_and_asides(r));
    if (take(r, "<!DOCTYPE"))
        DML_TRY(skip_doctype(r));
    DML_TRY(read_element(r, 0));
    DML_TRY(skip_blanks_and_asides(r));
    return *r->at ? DML_MISTAKE("this follows the root element, which must hold every setting")
                  : FERRY_OK;
}

ferry_status cli_xml_walk(const char *path, const char *document, cli_xml_visitor *visit,
                          void *user)
{
    reader r = {document, visit, user};
    ferry_status status = read_document(&r);
    if (status == FERRY_OK)
        return FERRY_OK;
    size_t line = 1;
    for (const char *c = document; c < r.at; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    return DML_FAIL(status, "%s:%zu: %s", path, line, ferry_error_message());
}
