# Each source here is a libFuzzer target.
# `./dev fuzz` builds them with Clang, and instruments the libraries too.
add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  inferlap_set_flags(fuzz_${name})
  target_include_directories(fuzz_${name} PRIVATE ..)
  # Coverage of the checks themselves would only distract the fuzzer.
  target_compile_options(fuzz_${name} PRIVATE -fno-sanitize=fuzzer-no-link,undefined)
  target_compile_definitions(fuzz_${name} PRIVATE INFERLAP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(fuzz_${name} PRIVATE
    inferlap::exporters inferlap::runtime nlohmann_json::nlohmann_json)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
