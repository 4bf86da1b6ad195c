#include "fuzz/exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace inferlap;
  static const Model report = Load(test::FixturePath("reports/simple.json"));
  test::ExerciseInput(data, size, [](const Model& model) { return JoinReport(model, report); });
  return 0;
}
