// Turns each call of a method into an inference. Its layers are the innermost events, since a
// kernel's time is also in its OPERATOR_CALL, and in Method::execute.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "import/executorch/delegate_events.hpp"
#include "import/executorch/executorch.hpp"
#include "import/name_parts.hpp"
#include "support/among.hpp"

namespace inferlap::executorch {

using namespace tables;

namespace {

constexpr std::string_view kKernelMark = "native_call_";

// "native_call_convolution.out" is a convolution, and so is XNNPACK's "Convolution (NHWC, F32) #2".
std::string OperatorOfName(std::string_view name) {
  if (name.starts_with(kKernelMark)) {
    name.remove_prefix(kKernelMark.size());
    return std::string(name.substr(0, name.find('.')));
  }
  TakeNumberedSuffix(name, " #");
  return std::string(name);
}

std::int64_t PlaceOf(const ProfileEvent& event) {
  return std::int64_t{event.chain} * (std::int64_t{1} << 31) + event.instruction;
}

class DumpFiller {
 public:
  DumpFiller(const Dump& dump, const LoadOptions& options, TableBuilder& builder)
      : builder_(builder),
        model_(builder.Unfinished()),
        grouper_(builder),
        clock_(dump, options.ticks_per_second),
        is_whole_(dump.problems.empty()) {}

  void Add(const Block& block) {
    model_.census.records += block.events.size();
    for (const ProfileEvent& event : block.events) {
      if (event.IsDelegates()) {
        of_delegate_.push_back(&event);
      } else if (const std::optional<Span> span = clock_.Next(event)) {
        AddEvent(event, *span);
      } else {
        model_.Note({Problem::kDamagedProfile, 1, event.offset, "an event has impossible times"});
        is_whole_ = false;
      }
    }
    // The dump was written while the method ran, or it was run step by step.
    if (block.name == "Execute" && !executions_.empty()) {
      builder_.NoteLimitation("a method's call has no event of its own, so it has no latency");
      EndInference({executions_.front().span.start}, false);
    }
    Reset();
  }

  void Finish(bool knows_tick_rate) {
    for (const Network& network : model_.networks) TellNumberedNamesApart(network);
    if (loading_ > 0) model_.processes.front().startup.push_back({"loading", loading_});
    if (model_.networks.size() > 1) {
      builder_.NoteLimitation(
          "it does not name methods, so calls that ran different operators are shown as different "
          "networks");
    }
    if (clock_.HasWrapped() && !knows_tick_rate) {
      builder_.NoteLimitation(
          "its clock wraps around, so it probably counts cycles, but a tick was taken as 1 ns "
          "(give the true rate with --tick-rate)");
    }
  }

 private:
  struct Origin {
    std::int32_t instruction;
    bool in_delegate;
  };

  // XNNPACK counts from "#1" again in each delegate call. The views number repeated names too, and
  // would make "Add #1 #2" of those. The instruction stands first, where a narrow table keeps it.
  void TellNumberedNamesApart(const Network& network) {
    std::map<std::string, std::vector<LayerId>> namesakes;
    for (const LayerId id : network.layers) {
      const std::string& name = model_.layers[id].name;
      if (WithoutNumber(name).ends_with(" #")) namesakes[name].push_back(id);
    }
    for (const auto& [name, ids] : namesakes) {
      if (ids.size() == 1) continue;
      for (const LayerId id : ids) {
        Layer& layer = model_.layers[id];
        const Property& instruction = layer.properties.front();
        layer.name = fmt::format("instruction {}: {}", model_.text[instruction.value], name);
      }
    }
  }

  void AddEvent(const ProfileEvent& event, Span span) {
    if (event.name == "Method::execute") {
      EndInference(span, is_whole_);
    } else if (event.name.starts_with("Method::") || event.name.starts_with("Program::")) {
      AddLoading(event, span);
    } else if (event.name == kDelegateCall) {
      AddDelegateCall(event, span);
    } else {
      AddOperator(event, span);
    }
  }

  // Method::init lies inside Program::load_method, which follows it.
  void AddLoading(const ProfileEvent& event, Span span) {
    if (!Among(event.name, {"Method::init", "Program::load_method", "Program::load"})) return;
    const Nanos counted = event.name == "Program::load_method" ? std::exchange(last_init_, 0) : 0;
    if (event.name == "Method::init") last_init_ = span.duration;
    loading_ = std::min(loading_ + std::max<Nanos>(span.duration - counted, 0), kMaxTime / 2);
  }

  // Whether the last execution is of the same instruction, and lies inside the event.
  [[nodiscard]] bool HoldsLastExecution(const ProfileEvent& event, Span span) const {
    return !executions_.empty() && executions_.back().place == PlaceOf(event) &&
           executions_.back().span.start >= span.start;
  }

  // A kernel or a delegate may mark parts of itself with ordinary events, which are not layers.
  void DropParts(const ProfileEvent& event, Span span) {
    while (span.duration > 0 && HoldsLastExecution(event, span)) {
      executions_.pop_back();
      origins_.pop_back();
    }
  }

  void AddOperator(const ProfileEvent& event, Span span) {
    if (event.name == kOperatorCall && HoldsLastExecution(event, span)) return;
    DropParts(event, span);
    executions_.push_back({PlaceOf(event), std::string(event.name), span});
    origins_.push_back({event.instruction, false});
  }

  void AddDelegateCall(const ProfileEvent& call, Span span) {
    DelegateLayers layers = LayersOfCall(std::exchange(of_delegate_, {}), call, span, clock_);
    if (!layers.limitation.empty()) builder_.NoteLimitation(std::string(layers.limitation));
    DropParts(call, span);
    if (layers.executions.empty())
      layers.executions.push_back({0, std::string(kDelegateCall), span});
    Nanos reached = span.start;
    for (ListedExecution& execution : layers.executions) {
      if (execution.span.start > reached)
        gaps_.push_back({reached, execution.span.start - reached});
      reached = std::max(reached, execution.span.End());
      execution.place = PlaceOf(call);
      executions_.push_back(std::move(execution));
      origins_.push_back({call.instruction, true});
    }
    if (span.End() > reached) gaps_.push_back({reached, span.End() - reached});
  }

  void EndInference(Span span, bool is_whole) {
    const InferenceId inference =
        grouper_.Add(span, executions_, is_whole, [&](std::size_t execution) {
          const Origin& origin = origins_[execution];
          const std::string_view delegate =
              IsKernelOfXnnpack(executions_[execution].name) ? "XNNPACK" : kDelegate;
          return Layer{.backend = std::string(origin.in_delegate ? delegate : kOwnKernels),
                       .op = OperatorOfName(executions_[execution].name),
                       .properties = {builder_.MakeProperty("instruction",
                                                            std::to_string(origin.instruction))},
                       .name_is_generated = true};
        });
    builder_.Charge(gaps_.size() * sizeof(Overhead));
    for (const Span gap : gaps_) {
      model_.overheads.push_back(
          {model_.text.Intern("DELEGATE_CALL outside its events"), inference, {}, gap});
    }
    Reset();
  }

  void Reset() {
    executions_.clear();
    origins_.clear();
    gaps_.clear();
    of_delegate_.clear();
  }

  TableBuilder& builder_;
  Model& model_;
  InferenceGrouper grouper_;
  Clock clock_;
  bool is_whole_;
  Nanos loading_ = 0;
  Nanos last_init_ = 0;
  // These belong to the inference that is being read.
  std::vector<ListedExecution> executions_;
  std::vector<Origin> origins_;  // One for each of `executions_`.
  std::vector<Span> gaps_;
  std::vector<const ProfileEvent*> of_delegate_;  // Since the last call.
};

}  // namespace

void Fill(const Dump& dump, const LoadOptions& options, TableBuilder& builder) {
  DumpFiller filler(dump, options, builder);
  for (const Block& block : dump.blocks) filler.Add(block);
  filler.Finish(options.ticks_per_second.has_value());
}

}  // namespace inferlap::executorch
