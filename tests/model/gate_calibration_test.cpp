// The quick form of tests/bench/gate.py: the gate's error rates on real runs of a shared machine.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "support/calibration.hpp"
#include "support/fixtures.hpp"

namespace inferlap::gate_calibration_test {
namespace {

TEST(GateCalibration, MeetsItsTargetsOnANoisyMachine) {
  std::vector<std::string> paths;
  for (int run = 1; run <= 20; ++run) {
    paths.push_back(test::FixturePath(fmt::format("noise/run-{:02}.bin.gz", run)));
  }
  test::Calibration calibration(paths, 100);
  EXPECT_LE(calibration.NotPassed(5), 0.01);
  EXPECT_GE(calibration.LayerFound(5, 20), 0.95);
  EXPECT_GE(calibration.LayerFound(5, 15), 0.85);
  EXPECT_GE(calibration.Failed(5, "", 100), 0.80);
  EXPECT_LE(calibration.NotPassed(1), 0.05);
  EXPECT_GE(calibration.LayerFound(1, 50), 0.95);
}

}  // namespace
}  // namespace inferlap::gate_calibration_test
