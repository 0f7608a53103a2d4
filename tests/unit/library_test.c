#include "names/library.h"
#include "tests/unit/unit.h"

static const struct {
    fk_code_kind kind;
    const char *name, *module, *file;
} frames[] = {
    {FK_LIBRARY_CODE, "alloc::raw_vec::RawVec<T,A>::grow_one (mod.rs)"},
    {FK_LIBRARY_CODE, "core::ptr::drop_in_place<app::Cache>"},
    {FK_LIBRARY_CODE, "<alloc::vec::Vec<app::Row> as core::clone::Clone>::clone"},
    {FK_LIBRARY_CODE, "<&mut [T] as core::fmt::Debug>::fmt"},
    {FK_LIBRARY_CODE, "<str>::to_lowercase"},
    {FK_LIBRARY_CODE, "<fn() -> u8 as core::ops::FnOnce<()>>::call_once"},
    {FK_LIBRARY_CODE, "_ZN4core3fmt5write17h0123456789abcdefE"},
    {FK_LIBRARY_CODE, "grow_amortized<Global>_[i]", "app", "/rustc/0123/library/alloc/src/vec.rs"},
    {FK_OWN_CODE, "<app::Row as core::clone::Clone>::clone"},
    {FK_OWN_CODE, "<alloc::vec::Vec<u8> as app::Fill>::fill"},
    {FK_OWN_CODE, "<&dyn app::Shape>::area"},
    {FK_OWN_CODE, "app::alloc::Arena::take"},
    {FK_OWN_CODE, "allocator::run"},
    {FK_OWN_CODE, "app::load::<alloc::string::String>"},

    {FK_LIBRARY_CODE, "void std::vector<app::Row>::_M_realloc_insert<app::Row>(app::Row&&)"},
    {FK_LIBRARY_CODE, "bool std::operator< <char>(std::string const&, std::string const&)"},
    {FK_LIBRARY_CODE, "__gnu_cxx::new_allocator<int>::allocate(unsigned long)"},
    {FK_OWN_CODE, "std::vector<int> app::load<int>(std::string const&) (app.cpp)"},
    {FK_OWN_CODE, "(anonymous namespace)::parse(std::string)"},
    {FK_OWN_CODE, "app::Row::operator std::string() const"},
    {FK_OWN_CODE, "app::Table::operator[]"},
    {FK_SYSTEM_CODE, "operator new(unsigned long)"},
    {FK_SYSTEM_CODE, "_ZdlPv"},

    {FK_SYSTEM_CODE, "cfree@GLIBC_2.2.5"},
    {FK_SYSTEM_CODE, "libc.so.1`malloc+0x10"},
    {FK_SYSTEM_CODE, "schedule_[k]"},
    {FK_LIBRARY_CODE, "__memmove_avx_unaligned_erms"},
    {FK_LIBRARY_CODE, "unlink_chunk.constprop.0"},
    {FK_LIBRARY_CODE, "[libc.so.6]"},
    {FK_LIBRARY_CODE, "[unknown]"},
    {FK_LIBRARY_CODE, "getaddrinfo", "/usr/lib/libc.so.6"},
    {FK_OWN_CODE, "read_rows", "/usr/lib/libcustomers.so"},
    {FK_OWN_CODE, "sort.cold"},
    {FK_OWN_CODE, "hash.isra.0"},
    {FK_OWN_CODE, "[server]"},
    {FK_OWN_CODE, "main"},
    {FK_OWN_CODE, "__init__ (shop.py:12)"},

    {FK_LIBRARY_CODE, "java.util.HashMap.put_[j]"},
    {FK_LIBRARY_CODE, "Ljava/lang/String:::hashCode"},
    {FK_LIBRARY_CODE, "byte[]"},
    {FK_OWN_CODE, "io.netty.channel.Pipeline.read_[j]"},
    {FK_OWN_CODE, "io/netty/channel/Pipeline.read"},
    {FK_OWN_CODE, "javassist.Loader.run"},

    {FK_LIBRARY_CODE, "runtime.mallocgc"},
    {FK_LIBRARY_CODE, "net/http.(*conn).serve.func1"},
    {FK_LIBRARY_CODE, "io.Copy"},
    {FK_OWN_CODE, "main.(*Cache).put"},
    {FK_OWN_CODE, "example.com/shop/sort.Rows"},
};

static fk_text text_or_none(const char *string)
{
    return string ? fk_text_of(string) : (fk_text){0};
}

START_TEST(frames_are_told_apart)
{
    fk_code_kind kind =
        fk_kind_of_code(fk_text_of(frames[_i].name), text_or_none(frames[_i].module),
                        text_or_none(frames[_i].file), false);
    ck_assert_msg(kind == frames[_i].kind, "%s is of kind %d", frames[_i].name, kind);
}
END_TEST

START_TEST(any_start_of_a_name_can_be_read)
{
    fk_text whole = fk_text_of(frames[_i].name);
    for (size_t length = 0; length < whole.length; length++) {
        char *copy = fk_alloc(length + 1, 1); /* so that the sanitizers know where it ends */
        memcpy(copy + 1, whole.data, length);
        ck_assert_int_le(
            fk_kind_of_code((fk_text){copy + 1, length}, (fk_text){0}, (fk_text){0}, false),
            FK_SYSTEM_CODE);
        free(copy);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, frames_are_told_apart, frames);
    ADD_TABLE_TEST(tests, any_start_of_a_name_can_be_read, frames);
}
