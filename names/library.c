#include "names/library.h"

#include "names/activity.h"
#include "names/allocator.h"
#include "names/demangle.h"
#include "names/mark.h"
#include "names/stable.h"
#include "names/symbol.h"

/* The lists are words. One that ends in '*' stands for all that start so. */

static const char modules[] =
    "libc.* libc-2* libm.* libm-2* libpthread* libdl.* librt.* ld-linux* ld-2* ld-musl* ld.so* "
    "libstdc++* libc++* libgcc_s* libstd-* libjemalloc* libtcmalloc* libmimalloc* libheaptrack* "
    "libsystem_* libdyld* dyld libjvm.* libjava.* libjli.* libnio.* libnet.* libzip.* "
    "libjimage.* libverify.* libpython* python python3 python3.* libnode.* "
    "[v8] [vdso] vdso linux-vdso* [kernel* kernel.kallsyms vmlinux*";

/* Where the sources of standard libraries are. */
static const char *const folders[] = {
    "/rustc/",        "/rust/deps/",   "/rustlib/src/",  "library/core/", "library/std/",
    "library/alloc/", "/include/c++/", "/libstdc++-v3/", "/sysdeps/",     NULL};

/* How the files of those languages' own libraries start, or where they are. */
static const char *const script_library_starts[] = {
    "node:", "internal/", "ext:", "<frozen ", "<internal:", NULL};
static const char *const script_library_folders[] = {"/lib/python3", "/lib/python2", "/lib/ruby/",
                                                     NULL};
static const char *const package_folders[] = {"-packages/", "/gems/", NULL};

/* Code in these languages is the program's, though it be called "read" or "__init__". */
static const char *const scripts[] = {".py",  ".js", ".mjs", ".cjs", ".jsx", ".ts",
                                      ".tsx", ".rb", ".php", ".pl",  NULL};

/* The ways into the kernel, the allocator and the JVM's own work. */
static const char system_entries[] =
    "entry_SYSCALL* do_syscall_64 asm_exc_* asm_sysvec_* asm_common_interrupt page_fault "
    "ret_from_fork* el0t_64_* el0_sync* el0_svc* __rust_alloc* __rust_realloc __rust_dealloc "
    "_int_malloc _int_free* _int_realloc malloc_consolidate __libc_malloc* __libc_calloc "
    "__libc_realloc __libc_free mi_malloc* mi_free* mi_heap_* _mi_* JVM_* SharedRuntime::* "
    "OptoRuntime::* InterpreterRuntime::* Runtime1::* CompileBroker::* VMThread::* "
    "WorkerThread::run GangWorker::run ConcurrentGCThread::run";

/* A program may have a function of its own with any of these names. */
static const char libc_functions[] =
    "start_thread clone clone3 thread_start call_init sem_wait sem_post sem_timedwait syscall "
    "unlink_chunk strdup strndup "
    "strtok strtol strtoll strtoul strtoull strtod atoi atol atof printf fprintf sprintf "
    "snprintf asprintf vprintf vfprintf vsnprintf vasprintf scanf fscanf sscanf puts fputs putchar "
    "fputc fgetc fgets getline getdelim fopen fclose fread fwrite fflush fseek qsort qsort_r "
    "msort_with_tmp bsearch rand random exit abort open open64 close read write pread pread64 "
    "pwrite pwrite64 readv writev lseek fsync fdatasync ioctl mmap mmap64 munmap mremap madvise "
    "brk sbrk poll ppoll select epoll_wait epoll_pwait accept accept4 connect recv recvfrom "
    "recvmsg send sendto sendmsg sleep usleep nanosleep clock_nanosleep clock_gettime "
    "gettimeofday sched_yield waitpid sin cos tan exp log log2 pow sqrt fmod";

/* C reserves the names that start with two underscores, and compilers bring their own memcpy. */
static const char functions[] =
    "__* _IO_* _dl_* _Unwind_* _start _init _fini pthread_* _pthread_* futex_wait* lll_* "
    "malloc_* sysmalloc tcache_* alloc_perturb checked_request2size "
    "memcpy memmove memset memcmp memchr memrchr memmem bcmp bzero strlen strnlen strcmp strncmp "
    "strcasecmp strncasecmp strcpy strncpy stpcpy strcat strncat strchr strrchr strstr strspn "
    "strcspn "
    "Interpreter call_stub JavaCalls::* JavaThread::* Thread::call_run thread_native_entry "
    "thread_entry JavaMain ThreadJavaMain jni_* Java_java_* Java_jdk_* Java_sun_* Unsafe_* "
    "_new_instance_Java _new_array_Java g1_post_barrier_slow g1_pre_barrier_slow "
    "gogo gcWriteBarrier* aeshashbody memeqbody cmpbody indexbytebody";

static const char namespaces[] = "std::* core::* alloc::* hashbrown::* compiler_builtins::* "
                                 "panic_unwind::* tikv_jemallocator::* "
                                 "jemallocator::* mimalloc::* tcmalloc::* __* "
                                 "java.* javax.* jdk.* sun.* com.sun.* scala.* kotlin.* "
                                 "java/* javax/* jdk/* sun/* com/sun/* scala/* kotlin/* "
                                 "System.* Microsoft.*";

static const char go_packages[] =
    "archive bufio bytes cmp compress container context crypto database debug embed encoding "
    "errors expvar flag fmt go hash html image index internal io iter log maps math mime net os "
    "path plugin reflect regexp runtime slices sort strconv strings sync syscall testing text time "
    "unicode unique vendor weak";

static const char primitives[] = "bool char str u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 "
                                 "isize f32 f64 fn";

static bool is_in(fk_text name, const char *list)
{
    for (fk_text rest = fk_text_of(list); rest.length;) {
        fk_text word = fk_take_word(&rest);
        if (fk_drop_suffix(&word, "*") ? fk_equal(fk_head(name, word.length), word)
                                       : fk_equal(name, word))
            return true;
    }
    return false;
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

/* "net/http.Get" and "io.(*pipe).read", but not Java's "io.netty.Channel.read" in either spelling,
 * nor a copy that a C compiler made, as "sort.cold" is. */
static bool is_go_library(fk_text name)
{
    fk_text member = name, package = fk_take_until(&member, '.'), path = package;
    fk_text last = fk_base_name(package);
    if (!member.length || !last.length || is_capital(last.data[0]) || fk_is(member, "cold"))
        return false;
    bool is_java = fk_count_byte(member, '.') >= 2 && !fk_has_byte(member, '(') &&
                   !fk_has_byte(member, '[') && !fk_contains(member, ".func");
    return !is_java && is_in(fk_take_until(&path, '/'), go_packages);
}

static bool is_path_byte(char c)
{
    return fk_is_word_byte(c) || c == ':';
}

/* Of the type or trait that `text` starts with. One without a crate is built in, or a parameter. */
static bool is_rust_library_type(fk_text text)
{
    static const char *const openings[] = {"<", "&", "*", "[", "(", "mut ", "const ", "dyn ", NULL};
    while (fk_any(fk_starts_with, text, openings))
        if (!fk_take_while(&text, fk_is_letter).length || fk_starts_with(text, " "))
            fk_take(&text, 1);
    fk_text path = fk_take_while(&text, is_path_byte);
    return is_in(path, namespaces) || is_in(path, primitives) || path.length <= 1;
}

/* "<Type as Trait>::method" is the program's if either of the two is. */
static bool is_rust_library_impl(fk_text name)
{
    size_t depth = 0;
    for (fk_text rest = name; rest.length;) {
        if (depth == 1 && fk_take_prefix(&rest, " as "))
            return is_rust_library_type(name) && is_rust_library_type(rest);
        if (fk_take_prefix(&rest, "->"))
            continue;
        char c = fk_take(&rest, 1).data[0];
        depth += c == '<';
        if (c == '>' && --depth == 0)
            break;
    }
    return is_rust_library_type(name);
}

/* From "std::string app::load<int>(char const*)" it leaves "app::load<>". */
static fk_text qualified_name(fk_text symbol, fk_buffer *scratch)
{
    fk_put_without_templates(scratch, fk_without_arguments(symbol));
    fk_text name = fk_buffer_text(scratch);
    fk_text scope = fk_head(name, FK_MIN(fk_find(name, "operator"), fk_find_byte(name, '(')));
    scope = fk_head(scope, fk_find_byte(scope, '{'));
    size_t space = fk_find_last_byte(scope, ' ');
    name = space == FK_NOWHERE ? name : fk_tail(name, space + 1);
    return fk_head(name, fk_find_byte(name, '@'));
}

static fk_code_kind kind_of_symbol(fk_text symbol, bool may_be_libc, fk_buffer *scratch)
{
    /* What the JVM puts between frames, and on top of them for an array that was allocated. */
    static const char *const stubs[] = {"vtable stub",  "itable stub",   "vtable chunks", "I2C/C2I",
                                        "StubRoutines", "Runtime1 stub", "_arraycopy",    NULL};
    if (fk_starts_with(symbol, "<"))
        return is_rust_library_impl(symbol) ? FK_LIBRARY_CODE : FK_OWN_CODE;
    fk_text name = qualified_name(symbol, scratch);
    if (fk_is_allocator(name) || fk_starts_with(name, "operator delete") ||
        is_in(name, system_entries))
        return FK_SYSTEM_CODE;
    if (fk_has_byte(name, '/'))
        fk_take_prefix(&name, "L");
    bool is_library = is_in(name, functions) || (may_be_libc && is_in(name, libc_functions)) ||
                      is_in(name, namespaces) || is_go_library(name) ||
                      fk_any(fk_contains, symbol, stubs) || fk_ends_with(symbol, "@plt") ||
                      (fk_ends_with(name, "[]") && !fk_contains(name, "operator"));
    return is_library ? FK_LIBRARY_CODE : FK_OWN_CODE;
}

/* Drops the " (main.rs:12)" that some formats put after a function, and gives the file. */
static fk_text drop_location(fk_text *name)
{
    size_t open = fk_find_last_byte(*name, '(');
    if (!fk_ends_with(*name, ")") || open == FK_NOWHERE || !fk_ends_with(fk_head(*name, open), " "))
        return FK_TEXT("");
    fk_text location = fk_tail(fk_head(*name, name->length - 1), open + 1);
    name->length = open - 1;
    return fk_take_until(&location, ':');
}

/* Takes the module from "libc.so.1`malloc", and from "[libc.so.6]". */
static fk_text take_module(fk_text *name)
{
    fk_text inside = *name;
    if (fk_take_prefix(&inside, "[") && fk_drop_suffix(&inside, "]"))
        return inside;
    return fk_has_byte(*name, '`') ? fk_take_until(name, '`') : FK_TEXT("");
}

static bool is_address(fk_text name)
{
    return fk_take_prefix(&name, "0x") && fk_is_all(name, fk_is_hex_digit);
}

bool fk_is_script(fk_text file)
{
    return fk_any(fk_ends_with, file, scripts);
}

bool fk_is_nameless(fk_text name)
{
    static const char *const known[] = {"[no stack]",
                                        "[truncated]",
                                        "[none]",
                                        FK_UNEXPLAINED_FRAME,
                                        FK_BEFORE_ATTACH_FRAME,
                                        FK_HEAPTRACK_FRAME,
                                        FK_MAPPED_FILES_FRAME,
                                        NULL};
    name = fk_without_mark(name);
    return is_address(name) ||
           (fk_starts_with(name, "[") && fk_ends_with(name, "]") && !fk_any(fk_is, name, known) &&
            !fk_activity_of_frame(name) && !fk_starts_with(name, FK_FILE_FRAME));
}

bool fk_is_sign_of_libc(fk_text name)
{
    return is_in(fk_without_mark(name),
                 "__libc_* libc_start_main* _IO_* __vfprintf* _int_malloc __clone*");
}

static bool is_script_library(fk_text file)
{
    return fk_any(fk_starts_with, file, script_library_starts) ||
           (fk_any(fk_contains, file, script_library_folders) &&
            !fk_any(fk_contains, file, package_folders));
}

fk_code_kind fk_kind_of_code(fk_text name, fk_text module, fk_text file, bool has_libc)
{
    if (fk_drop_mark(&name) == FK_KERNEL || fk_activity_of_frame(name))
        return FK_SYSTEM_CODE;
    fk_text shown_file = drop_location(&name);
    if (is_script_library(file) || fk_is(shown_file, "node") ||
        fk_starts_with(shown_file, "<frozen ") || fk_starts_with(name, "node:") ||
        fk_contains(name, " node:"))
        return FK_LIBRARY_CODE;
    if (fk_is_script(shown_file) || fk_is_script(file))
        return FK_OWN_CODE;
    fk_text named_module = take_module(&name);
    bool may_be_libc = has_libc || !module.length || fk_starts_with(module, "[unknown");
    bool is_placed = is_in(named_module, modules) || fk_starts_with(named_module, "unknown") ||
                     is_address(name) || (module.length && is_in(fk_base_name(module), modules)) ||
                     (file.length && fk_any(fk_contains, file, folders));

    fk_buffer demangled = {0}, stable = {0}, scratch = {0};
    name = fk_without_offset(name);
    fk_put_stable_name(&stable,
                       fk_put_demangled(&demangled, name) ? fk_buffer_text(&demangled) : name);
    fk_code_kind kind = kind_of_symbol(fk_trim(fk_buffer_text(&stable)), may_be_libc, &scratch);
    fk_buffer_free(&demangled);
    fk_buffer_free(&stable);
    fk_buffer_free(&scratch);
    return kind == FK_OWN_CODE && is_placed ? FK_LIBRARY_CODE : kind;
}
