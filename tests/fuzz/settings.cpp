#include "fuzz/exercise.hpp"
#include "fuzz/mutate.hpp"
#include "fuzz/text_mutator.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace inferlap;
  const auto sample = [](const char* name) { return SampleRun(Load(test::FixturePath(name))); };
  static const std::vector base{sample("captures/counters.bin"), sample("captures/toggled.bin")};
  static const std::vector changed{sample("captures/late-start.bin"),
                                   sample("captures/simple.bin")};
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  test::AllowingRefusal([&] {
    const GateSettings settings = size % 8 == 0 ? GateSettings{.budgets = {ParseBudget(text)}}
                                  : size % 8 == 1
                                      ? GateSettings{.rules = {ParseLayerThreshold(text)}}
                                      : ParseGateSettings(text, "settings");
    test::ExerciseComparison(Compare(base, changed, settings), size / 8);
  });
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  return inferlap::test::MutateWith<inferlap::test::TextMutator>(data, size, most, seed);
}
