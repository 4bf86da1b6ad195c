// Reads any bytes as each kind of Chrome trace.
#include "fuzz/exercise.hpp"
#include "fuzz/mutate.hpp"
#include "fuzz/text_mutator.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace inferlap;
  for (const char* format : {"onnxruntime", "pytorch", "inferlap-trace", "chrome"}) {
    test::AllowingRefusal([&] {
      Input input = Input::FromMemory(std::as_bytes(std::span(data, size)), "input",
                                      {.decompressed_bytes = 1 << 20, .expansion = 1},
                                      Input::Accept::kAnything);
      const bool needs_name = std::string_view(format) == "chrome";
      test::ExerciseModel(
          Load(input, {.format = format, .inference = needs_name ? "model_run" : ""}), size);
    });
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  return inferlap::test::MutateWith<inferlap::test::TextMutator>(data, size, most, seed);
}
