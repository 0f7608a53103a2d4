# Finds the libraries, and names the packages of all that are missing in one message.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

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
need(iberty libiberty/demangle.h iberty libiberty-dev)
need(yajl yajl/yajl_parse.h yajl libyajl-dev)
need(xml libxml/parser.h xml2 libxml2-dev)

if(missing_packages)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "Libraries are missing. On Debian or Ubuntu, run:\n"
                      "  sudo apt-get install ${missing_packages}")
endif()
