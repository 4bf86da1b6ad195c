#include "fuzz/capture_mutator.hpp"
#include "fuzz/exercise.hpp"
#include "fuzz/mutate.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace inferlap;
  static const Model report = Load(test::FixturePath("reports/simple.json"));
  test::ExerciseInput(data, size, [](const Model& model) { return JoinReport(model, report); });
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  return inferlap::test::MutateWith<inferlap::test::CaptureMutator>(data, size, most, seed);
}
