// Prints the gate's error rates on runs of one build, and whether each target is met.
// usage: gate_calibration DRAWS CAPTURE...
#include <fmt/format.h>

#include <exception>

#include "support/calibration.hpp"

namespace {

using inferlap::test::Calibration;

void PrintRates(Calibration& calibration, std::size_t captures) {
  fmt::print("{:>4}{:>8}{:>8}{:>8}{:>8}{:>8}{:>8}{:>8}{:>9}\n", "runs", "false", "paired", "+10%",
             "+15%", "+20%", "+50%", "all x2", "covered");
  for (const std::size_t runs : {1, 2, 3, 5, 8}) {
    if (2 * runs > captures) break;
    fmt::print("{:>4}{:>7.1f}%{:>7.1f}%", runs, 100 * calibration.NotPassed(runs),
               100 * calibration.NotPassed(runs, inferlap::RunOrder::kPaired));
    for (const double percent : {10, 15, 20, 50}) {
      fmt::print("{:>7.1f}%", 100 * calibration.LayerFound(runs, percent));
    }
    fmt::print("{:>7.1f}%{:>8.1f}%\n", 100 * calibration.Failed(runs, "", 100),
               100 * calibration.Covered(runs, 20));
  }
}

void PrintTargets(Calibration& calibration) {
  const auto print = [](std::string_view what, double rate, double target, bool at_most) {
    const bool met = at_most ? 100 * rate <= target : 100 * rate >= target;
    fmt::print("{:<44}{:>6.1f}%   target at {} {}%   {}\n", what, 100 * rate,
               at_most ? "most" : "least", target, met ? "met" : "MISSED");
  };
  print("five a side: same build does not pass", calibration.NotPassed(5), 1, true);
  print("five a side: a large layer at +20% is named", calibration.LayerFound(5, 20), 95, false);
  print("five a side: a large layer at +15% is named", calibration.LayerFound(5, 15), 85, false);
  print("five a side: a large layer at +10% is named", calibration.LayerFound(5, 10), 95, false);
  print("five a side: everything twice as slow fails", calibration.Failed(5, "", 100), 80, false);
  print("one a side: same build does not pass", calibration.NotPassed(1), 5, true);
  print("one a side: a large layer at +50% is named", calibration.LayerFound(1, 50), 95, false);
}

}  // namespace

int main(int argc, char** argv) {
  constexpr int kLeastCaptures = 10;
  try {
    if (argc < 2 + kLeastCaptures) throw std::runtime_error("give DRAWS and ten or more captures");
    const std::vector<std::string> paths(argv + 2, argv + argc);
    Calibration calibration(paths, std::stoul(argv[1]));
    PrintRates(calibration, paths.size());
    PrintTargets(calibration);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gate_calibration: %s\n", error.what());
    return 2;
  }
}
