cmake_minimum_required(VERSION 3.16)
project(flamekit VERSION 0.3.0 LANGUAGES C
        DESCRIPTION "Fold profiles, draw flame graphs, and compare before with after")

option(FLAMEKIT_TESTS "Build the tests, which need Check" OFF)
option(FLAMEKIT_FUZZ "Build the fuzzers, which need clang, in place of the tests" OFF)
option(FLAMEKIT_LIBDW "Use libdw, if its headers are there, for DWARF stacks and inlined calls" ON)
option(FLAMEKIT_STATIC "Link every library in, so that the commands need none" OFF)
option(FLAMEKIT_WERROR "Treat warnings as errors" OFF)
set(FLAMEKIT_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize= takes them")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
if(NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(FATAL_ERROR "flamekit needs a 64-bit target, for its 128-bit counts.")
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(GNUInstallDirs)

# Finds the libraries, and names the packages of all that are missing in one message.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

if(FLAMEKIT_STATIC)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a _s.a) # the second is yajl's
  add_compile_definitions(FK_STATIC)
  add_link_options(-static)
endif()

# need(NAME HEADER LIBRARY PACKAGE) makes the target dependency::NAME. LIBRARY may be "".
function(need name header library package)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES libxml2)
  if(library)
    find_library(${name}_LIBRARY NAMES ${library})
  endif()
  if(NOT ${name}_INCLUDE_DIR OR (library AND NOT ${name}_LIBRARY))
    set(missing_packages ${missing_packages} ${package} PARENT_SCOPE)
    return()
  endif()
  add_library(dependency::${name} INTERFACE IMPORTED)
  target_include_directories(dependency::${name} INTERFACE ${${name}_INCLUDE_DIR})
  target_link_libraries(dependency::${name} INTERFACE ${${name}_LIBRARY})
endfunction()

need(zlib zlib.h z zlib1g-dev)
need(zstd zstd.h zstd libzstd-dev)
need(xxhash xxhash.h "" libxxhash-dev)
need(uthash uthash.h "" uthash-dev)
need(iberty libiberty/demangle.h iberty libiberty-dev)
need(yajl yajl/yajl_parse.h yajl libyajl-dev)
need(pcre2 pcre2.h pcre2-8 libpcre2-dev)
need(utf8proc utf8proc.h utf8proc libutf8proc-dev)
need(xml libxml/parser.h xml2 libxml2-dev)
if(FLAMEKIT_STATIC)
  need(lzma lzma.h lzma liblzma-dev)
endif()

if(missing_packages)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "Libraries are missing. On Debian or Ubuntu, run:\n"
                      "  sudo apt-get install ${missing_packages}")
endif()

# Tables leave their last fields out where those are zero. Fused multiplication would move colours
# and edges by a step on some processors.
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wformat=2 -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla -Wno-missing-field-initializers -Wno-format-nonliteral
                    -ffp-contract=off)
add_compile_definitions(_GNU_SOURCE _DARWIN_C_SOURCE)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
if(FLAMEKIT_WERROR)
  add_compile_options(-Werror)
endif()
if(FLAMEKIT_FUZZ)
  set(FLAMEKIT_SANITIZE address,undefined)
  add_compile_options(-g -fsanitize=fuzzer-no-link)
endif()
if(FLAMEKIT_SANITIZE)
  add_compile_options(-fsanitize=${FLAMEKIT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${FLAMEKIT_SANITIZE})
endif()

include(render/viewer/viewer.cmake) # makes viewer.c

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS core/*.c names/*.c profile/*.c symbols/*.c
                                                    collapse/*.c render/*.c diff/*.c)
add_library(flamekit STATIC ${library_sources} viewer.c)
target_link_libraries(flamekit PUBLIC dependency::zlib dependency::zstd dependency::xxhash dependency::uthash
                                      dependency::iberty dependency::yajl dependency::pcre2 dependency::utf8proc
                                      Threads::Threads m ${CMAKE_DL_LIBS})
# libxml2 is loaded only when XML is read: see collapse/xml.c.
target_include_directories(flamekit SYSTEM PRIVATE ${xml_INCLUDE_DIR})
# So is libdw, which is optional: see symbols/libdw.h.
find_path(libdw_INCLUDE_DIR elfutils/libdw.h)
if(FLAMEKIT_LIBDW AND libdw_INCLUDE_DIR)
  target_include_directories(flamekit SYSTEM PRIVATE ${libdw_INCLUDE_DIR})
  file(GLOB symbol_sources symbols/*.c)
  set_source_files_properties(${symbol_sources} PROPERTIES COMPILE_DEFINITIONS FK_HAS_LIBDW)
  if(FLAMEKIT_STATIC)
    target_link_libraries(flamekit PUBLIC dw elf bz2 z zstd)
  endif()
else()
  message(STATUS "Without libdw (the package libdw-dev), DWARF stacks in perf.data cannot be unwound")
endif()
if(FLAMEKIT_STATIC)
  target_link_libraries(flamekit PUBLIC dependency::lzma)
endif()
set_source_files_properties(core/version.c PROPERTIES COMPILE_DEFINITIONS FK_VERSION="${PROJECT_VERSION}")

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  file(GLOB record_sources CONFIGURE_DEPENDS record/*.c)
  add_library(recorder STATIC ${record_sources})
  target_link_libraries(recorder PUBLIC flamekit)
endif()

add_subdirectory(cli)
add_subdirectory(include)
install(FILES LICENSE TYPE DOC)
install(FILES spark/sum_profiles.py DESTINATION ${CMAKE_INSTALL_DATADIR}/flamekit)
if(FLAMEKIT_TESTS OR FLAMEKIT_FUZZ)
  enable_testing()
  add_subdirectory(tests)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The flamekit authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libxml2 | libxml2-16")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libdw1 | libdw1t64,  heaptrack, binutils")
include(CPack)
