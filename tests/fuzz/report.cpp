#include "fuzz/exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace inferlap;
  static const Model capture = Load(test::FixturePath("captures/simple.bin"));
  test::ExerciseInput(data, size, [](const Model& model) { return JoinReport(capture, model); });
  return 0;
}
