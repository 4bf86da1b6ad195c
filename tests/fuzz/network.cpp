#include "fuzz/exercise.hpp"
#include "fuzz/mutate.hpp"
#include "fuzz/text_mutator.hpp"
#include "inferlap/runtime/network_file.hpp"
#include "inferlap/runtime/profile.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace inferlap;
  constexpr std::uint64_t kTensorBytes = 32 << 10;
  runtime::NetworkOptions options{.max_tensor_bytes = kTensorBytes};
  if (size % 3 == 0) options.layout = runtime::ParseLayout("nchw");
  if (size % 4 == 0) options.type = runtime::ParseDataType("uint8");
  std::string capture;
  test::AllowingRefusal([&] {
    const runtime::Graph graph =
        runtime::ParseNetwork({reinterpret_cast<const char*>(data), size}, "network", options);
    writer::TimelineWriter timeline([&](std::span<const std::byte> bytes) {
      capture.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    });
    runtime::Profile(graph, {.runs = 1, .max_tensor_bytes = kTensorBytes}, timeline);
    Input input = Input::FromMemory(test::BytesOf(capture), "capture");
    const Model model = Load(input);
    if (!model.IsWhole()) std::abort();
    test::ExerciseModel(model, size);
  });
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  return inferlap::test::MutateWith<inferlap::test::TextMutator>(data, size, most, seed);
}
