#include "tests/support/xpath.h"

#include <libxml/parser.h>
#include <libxml/xpath.h>

static void forget_namespaces(xmlNode *node)
{
    while (node) {
        node->ns = NULL;
        xmlNode *next = xmlFirstElementChild(node);
        for (; !next && node && node->type == XML_ELEMENT_NODE; node = node->parent)
            next = xmlNextElementSibling(node);
        node = next;
    }
}

static void put_line(fk_buffer *out, xmlChar *value)
{
    fk_put_format(out, "%s\n", (const char *)value);
    xmlFree(value);
}

static void put_result(fk_buffer *out, xmlXPathObject *result)
{
    if (!result)
        fk_put_string(out, "not an XPath expression\n");
    else if (result->type != XPATH_NODESET)
        put_line(out, xmlXPathCastToString(result));
    for (int i = 0; result && result->nodesetval && i < result->nodesetval->nodeNr; i++)
        put_line(out, xmlXPathCastNodeToString(result->nodesetval->nodeTab[i]));
    xmlXPathFreeObject(result);
}

void put_xpath_results(fk_buffer *out, fk_text xml, fk_text expressions)
{
    xmlDoc *document = xmlReadMemory(xml.data, (int)xml.length, NULL, NULL, XML_PARSE_NONET);
    if (!document) {
        fk_put_string(out, "not well-formed XML\n");
        return;
    }
    forget_namespaces(xmlDocGetRootElement(document));
    xmlXPathContext *context = xmlXPathNewContext(document);
    while (expressions.length) {
        char *expression = fk_copy_string(fk_take_line(&expressions));
        put_result(out, xmlXPathEvalExpression((const xmlChar *)expression, context));
        free(expression);
    }
    xmlXPathFreeContext(context);
    xmlFreeDoc(document);
}
