# Joins the page's sources into one HTML template, and writes that as C++. It needs no Node.
#
#   cmake -DSOURCE=exporters/page -DOUTPUT=page_template.cpp -P EmbedPage.cmake
#
# Each JavaScript module keeps a scope of its own. Only two forms are understood:
# `import { a, b } from "./relative.js";` and `export` before a function, class or const.
cmake_minimum_required(VERSION 3.22)

# Appends the module at `path`, after all that it imports, to the global property PAGE_SCRIPT.
function(bundle_module path importers)
  get_property(done GLOBAL PROPERTY PAGE_MODULES)
  if(path IN_LIST done)
    return()
  elseif(path IN_LIST importers)
    message(FATAL_ERROR "${path} imports itself, by way of ${importers}")
  endif()
  list(APPEND importers "${path}")

  file(READ "${SOURCE}/${path}" text)
  string(PREPEND text "\n")
  cmake_path(GET path PARENT_PATH folder)
  while(text MATCHES "\nimport ({[^}]*}) from \"([^\"]+)\";")
    cmake_path(APPEND folder "${CMAKE_MATCH_2}" OUTPUT_VARIABLE imported)
    cmake_path(NORMAL_PATH imported)
    string(REPLACE "${CMAKE_MATCH_0}" "\nconst ${CMAKE_MATCH_1} = modules[\"${imported}\"];"
      text "${text}")
    bundle_module("${imported}" "${importers}")
  endwhile()

  set(declaration "\nexport (function|class|const) ([A-Za-z0-9_]+)")
  string(REGEX MATCHALL "${declaration}" names "${text}")
  list(TRANSFORM names REPLACE "${declaration}" "\\2")
  list(JOIN names ", " names)
  string(REGEX REPLACE "${declaration}" "\n\\1 \\2" text "${text}")
  if(text MATCHES "\n(import|export) [^\n]*|</script|<!--")
    message(FATAL_ERROR "${path}: cannot embed ${CMAKE_MATCH_0}")
  endif()

  set_property(GLOBAL APPEND PROPERTY PAGE_MODULES "${path}")
  set_property(GLOBAL APPEND_STRING PROPERTY PAGE_SCRIPT
    "modules[\"${path}\"] = (() => {${text}return { ${names} };\n})();\n")
endfunction()

# Sets `variable` to the hash by which a content security policy allows `text`, and nothing else.
function(policy_hash variable text)
  set(digits "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
  string(SHA256 hex "${text}")
  string(APPEND hex "00")
  set(base64 "")
  foreach(at RANGE 0 63 3)
    string(SUBSTRING "${hex}" ${at} 3 bits)
    foreach(shift 6 0)
      math(EXPR position "(0x${bits} >> ${shift}) & 63")
      string(SUBSTRING "${digits}" ${position} 1 digit)
      string(APPEND base64 "${digit}")
    endforeach()
  endforeach()
  string(SUBSTRING "${base64}" 0 43 base64)
  set(${variable} "'sha256-${base64}='" PARENT_SCOPE)
endfunction()

bundle_module(main.js "")
get_property(script GLOBAL PROPERTY PAGE_SCRIPT)
string(PREPEND script "\nconst modules = {};\n")

set(style "\n")
file(GLOB sheets "${SOURCE}/styles/*.css")
foreach(sheet IN LISTS sheets)
  file(READ "${sheet}" text)
  string(APPEND style "${text}")
endforeach()

policy_hash(script_hash "${script}")
policy_hash(style_hash "${style}")
file(READ "${SOURCE}/page.html" page)
string(REPLACE "@SCRIPT_HASH@" "${script_hash}" page "${page}")
string(REPLACE "@STYLE_HASH@" "${style_hash}" page "${page}")
string(REPLACE "@STYLE@" "${style}" page "${page}")
string(REPLACE "@SCRIPT@" "${script}" page "${page}")

# As bytes, because compilers limit the length of a string literal.
string(HEX "${page}" bytes)
string(REPEAT "." 64 line)
string(REGEX REPLACE "(${line})" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
file(WRITE "${OUTPUT}" "// Generated from exporters/page/ by cmake/EmbedPage.cmake.
#include \"html/page.hpp\"

std::string_view inferlap::html::Template() {
  static constexpr unsigned char kBytes[] = {
${bytes}};
  return {reinterpret_cast<const char*>(kBytes), sizeof kBytes};
}
")
