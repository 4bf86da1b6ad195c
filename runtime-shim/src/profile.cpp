#include "inferlap/runtime/profile.hpp"

#include <atomic>
#include <cmath>
#include <exception>
#include <thread>

#include "refuse.hpp"

namespace inferlap::runtime {
namespace {

std::vector<Interpreter> LoadCopies(const Graph& graph, const ProfileOptions& options,
                                    writer::TimelineWriter& timeline) {
  const InterpreterOptions each{.max_tensor_bytes = options.max_tensor_bytes,
                                .timeline = &timeline};
  std::vector<Interpreter> copies;
  copies.emplace_back(graph, each);
  const std::uint64_t bytes = copies[0].TensorBytes();
  if (bytes > options.max_tensor_bytes / options.threads) {
    throw LimitError(
        fmt::format("{} threads with {} bytes of tensors each are past the limit of {} bytes",
                    options.threads, bytes, options.max_tensor_bytes));
  }
  while (copies.size() < options.threads) copies.emplace_back(graph, each);
  return copies;
}

std::vector<OutputRange> RangesOf(const Graph& graph, Operands outputs) {
  std::vector<OutputRange> ranges;
  for (const Layer& layer : graph.layers) {
    if (!std::holds_alternative<Output>(layer.op)) continue;
    const ConstTensorView& output = outputs[ranges.size()];
    OutputRange range{layer.name, output.info, output.At(0), output.At(0)};
    for (std::uint64_t i = output.info.shape.Elements(); i-- > 1;) {
      range.lowest = std::fmin(range.lowest, output.At(i));
      range.highest = std::fmax(range.highest, output.At(i));
    }
    ranges.push_back(std::move(range));
  }
  return ranges;
}

}  // namespace

ProfileResult Profile(const Graph& graph, const ProfileOptions& options,
                      writer::TimelineWriter& timeline) {
  if (options.runs == 0 || options.threads == 0) Refuse("expected at least one run and one thread");
  std::vector<Interpreter> copies = LoadCopies(graph, options, timeline);
  std::vector<Tensor> tensors;
  for (const TensorInfo& info : copies[0].Inputs()) {
    tensors.push_back(RandomTensor(info, options.seed + tensors.size()));
  }
  const std::vector<ConstTensorView> inputs(tensors.begin(), tensors.end());

  const std::uint64_t total = std::uint64_t{options.runs} * options.threads;
  std::atomic<std::uint64_t> done = 0;
  std::atomic<bool> failed = false;
  std::vector<std::exception_ptr> failures(options.threads);
  std::vector<ConstTensorView> outputs;
  const auto work = [&](const std::stop_token& stop, std::size_t thread) {
    try {
      for (std::uint32_t run = 0; run < options.runs; ++run) {
        if (stop.stop_requested() || failed || timeline.Failed()) return;
        std::vector<ConstTensorView> computed = copies[thread].Run(inputs);
        const double fraction = static_cast<double>(++done) / static_cast<double>(total);
        if (thread != 0) continue;
        outputs = std::move(computed);
        if (options.on_progress) options.on_progress(fraction);
      }
    } catch (...) {
      failures[thread] = std::current_exception();
      failed = true;
    }
  };
  // If one cannot be started, those before it are stopped as they are destroyed.
  std::vector<std::jthread> others;
  for (std::size_t thread = 1; thread < options.threads; ++thread)
    others.emplace_back(work, thread);
  work({}, 0);
  for (std::jthread& other : others) other.join();

  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
  timeline.Flush();
  return {done, RangesOf(graph, outputs)};
}

}  // namespace inferlap::runtime
