/** As much XML as a file of settings needs: all but the entities that a DOCTYPE can define. */
#ifndef CLI_XML_H
#define CLI_XML_H

#include <ferry/status.h>

/** `text` is the element's own, without the white space around it. Neither outlasts the call. */
typedef ferry_status cli_xml_visitor(void *user, const char *name, const char *text);

/**
 * Visits, as each ends, the elements that hold text, and the empty ones below the root. A failure,
 * the visitor's too, is given the place in `path` at which it happened.
 */
ferry_status cli_xml_walk(const char *path, const char *document, cli_xml_visitor *visit,
                          void *user);

#endif
