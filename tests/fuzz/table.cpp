// LiteRT, TensorRT, OpenVINO, ExecuTorch and QNN: their logs, CSV files, JSON and binary files.
#include <array>

#include "fuzz/exercise.hpp"
#include "fuzz/mutate.hpp"
#include "fuzz/text_mutator.hpp"
#include "inferlap/model/validity.hpp"

namespace {

using namespace inferlap;

// Naming the format reaches a parser with bytes that it would never be trusted with.
Model LoadTable(const std::uint8_t* data, std::size_t size) {
  static constexpr std::array kFormats = {"litert-log",    "litert-proto", "tensorrt-log",
                                          "tensorrt-json", "openvino-log", "openvino-csv",
                                          "openvino-json", "etdump",       "qnn-csv"};
  LoadOptions options;
  if (size % 4 == 1) options.format = kFormats.at(size / 4 % kFormats.size());
  if (size % 16 == 8) options.ticks_per_second = 1;
  Input input = test::InputOf(data, size);
  std::ostringstream records;
  return size % 7 == 0 ? Dump(input, DumpFormat::kText, records, options) : Load(input, options);
}

void Exercise(const Model& model, std::size_t pick) {
  if (model.why_not_alone.empty()) return test::ExerciseModel(model, pick);
  if (FindFault(model)) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::array kPartners = {Load(test::FixturePath("tensorrt/times.json")),
                                       Load(test::FixturePath("tensorrt/profile.json")),
                                       Load(test::FixturePath("openvino/report.csv"))};
  test::AllowingRefusal([&] {
    const Model model = LoadTable(data, size);
    Exercise(model, size);
    const Model& partner = kPartners.at(size % kPartners.size());
    if (model.runtime == partner.runtime) Exercise(JoinReport(model, partner), size);
  });
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  return test::MutateWith<test::TextMutator>(data, size, most, seed);
}
