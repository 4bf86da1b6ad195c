#include "fuzz/exercise.hpp"
#include "fuzz/mutate.hpp"
#include "fuzz/text_mutator.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace inferlap;
  static const Model capture = Load(test::FixturePath("captures/simple.bin"));
  test::ExerciseInput(data, size, [](const Model& model) { return JoinReport(capture, model); });
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  return inferlap::test::MutateWith<inferlap::test::TextMutator>(data, size, most, seed);
}
