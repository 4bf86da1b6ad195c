#include "fuzz/exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace inferlap;
  static const Model capture = Load(testing::FixturePath("captures/simple.bin"));
  testing::ExerciseInput(data, size, [](const Model& model) { return JoinReport(capture, model); });
  return 0;
}
