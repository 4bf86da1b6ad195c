// Reads any bytes as a Chrome trace of ONNX Runtime, PyTorch, inferlap or another program.
#include <array>

#include "fuzz/exercise.hpp"
#include "fuzz/mutate.hpp"
#include "fuzz/text_mutator.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace inferlap;
  // Most inputs are read as what they seem to be. Naming a format takes the others to an importer
  // that would not have been given them.
  static constexpr std::array kFormats = {"onnxruntime", "pytorch", "inferlap-trace", "chrome"};
  LoadOptions options;
  if (size % 3 == 0) options.format = kFormats.at(size / 3 % kFormats.size());
  if (options.format == "chrome" || size % 11 == 0) options.inference = "model_run";
  test::AllowingRefusal([&] {
    Input input = test::InputOf(data, size);
    test::ExerciseModel(Load(input, options), size / 12);
  });
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  return inferlap::test::MutateWith<inferlap::test::TextMutator>(data, size, most, seed);
}
