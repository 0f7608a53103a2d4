#include "core/library.h"

#include <dlfcn.h>
#include <string.h>

bool fk_load_library(const char *file, const fk_import *imports, size_t count, fk_log *log)
{
#ifdef FK_STATIC
    (void)file, (void)log;
    for (size_t i = 0; i < count; i++)
        memcpy(imports[i].field, &imports[i].linked, sizeof imports[i].linked);
#else
    void *library = dlopen(file, RTLD_LAZY);
    for (size_t i = 0; i < count; i++) {
        void *address = library ? dlsym(library, imports[i].name) : NULL;
        if (!address)
            return fk_fail(log, "%s", dlerror());
        memcpy(imports[i].field, &address, sizeof address);
    }
#endif
    return true;
}
