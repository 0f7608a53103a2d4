#include "symbols/mini_debug.h"

#include "core/library.h"
#include "core/memory.h"

#include <pthread.h>

enum { LZMA_OK = 0, LZMA_BUF_ERROR = 10, MAX_SIZE = 256 << 20 };

int lzma_stream_buffer_decode(uint64_t *memory_limit, uint32_t flags, const void *allocator,
                              const char *in, size_t *in_position, size_t in_size, char *out,
                              size_t *out_position, size_t out_size);

static struct {
    FK_IMPORT_FIELD(lzma_stream_buffer_decode)
} imported;

static void load_lzma(void)
{
    const fk_import imports[] = {FK_IMPORT_ROW(lzma_stream_buffer_decode)};
    fk_load_library("liblzma.so.5", imports, FK_COUNT_OF(imports), &(fk_log){0});
}

fk_elf *fk_open_mini_debug(const fk_elf *binary)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    fk_text packed = fk_elf_section(binary, ".gnu_debugdata").bytes;
    if (!packed.length || pthread_once(&once, load_lzma) || !imported.lzma_stream_buffer_decode)
        return NULL;

    fk_elf *elf = NULL;
    int status = LZMA_BUF_ERROR;
    for (size_t size = packed.length * 16; status == LZMA_BUF_ERROR && size <= MAX_SIZE;
         size *= 4) {
        char *bytes = fk_alloc(size, 1);
        size_t read = 0, written = 0;
        status = imported.lzma_stream_buffer_decode(&(uint64_t){MAX_SIZE}, 0, NULL, packed.data,
                                                    &read, packed.length, bytes, &written, size);
        if (status == LZMA_OK)
            elf = fk_elf_from_bytes((fk_text){bytes, written}, &(fk_log){0});
        free(bytes);
    }
    return elf;
}
