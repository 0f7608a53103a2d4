/* Streams a reader's input through libxml2. Nothing is fetched, and no entity may be declared. */
#pragma once

#include "collapse/reader.h"

/* Valid only during the call that is given it. */
typedef struct fk_xml_element {
    fk_text name; /* without any prefix */
    const unsigned char **attributes;
    size_t attribute_count;
} fk_xml_element;

/* The value of the attribute with this prefix, which is "" for none, and name; or nothing. */
fk_text fk_xml_attribute(const fk_xml_element *element, const char *prefix, const char *name);

typedef struct fk_xml_handler {
    void (*start)(void *context, const fk_xml_element *element);
    void (*end)(void *context, fk_text name);
    void (*text)(void *context, fk_text piece); /* may be NULL */
    void *context;
} fk_xml_handler;

/* Reads all the input, or stops once the reader has failed. The reader's place follows along. */
void fk_read_xml(fk_reader *reader, const fk_xml_handler *handler);

/* For `recognise`: whether `head` starts a document whose root element is called `name`. */
bool fk_xml_root_is(fk_text head, const char *name);
