// Decides what one inference is, since PyTorch itself does not know.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "import/chrome/trace_importer.hpp"
#include "import/pytorch/trace.hpp"
#include "inferlap/decoder/error.hpp"
#include "support/sorting.hpp"

namespace inferlap::pytorch {
namespace {

// The slices of one name.
struct Candidate {
  std::string_view name;
  std::vector<Slice> slices;
  std::size_t operators = 0;  // How many operators start within the slices.
  double time = 0;
};

bool IsAddedByPyTorch(std::string_view label) {
  constexpr std::array<std::string_view, 6> kStarts = {
      "## Call Compiled", "Optimizer.", "enumerate(DataLoader)", "Pregraph", "nccl:", "gloo:"};
  return std::any_of(kStarts.begin(), kStarts.end(),
                     [&](std::string_view start) { return label.starts_with(start); });
}

// The candidates that hold the most operators come first. A slice with no operators, such as the
// step that is open when the profiler stops, is left out, and so is one inside another of its name.
std::vector<Candidate> CandidatesOf(const Trace& trace, const Operators& operators,
                                    SliceKind kind) {
  const auto operators_before = [&](Nanos time) {
    return std::partition_point(operators.outermost.begin(), operators.outermost.end(),
                                [&](const Slice& slice) { return slice.span.start < time; });
  };
  std::map<std::string_view, Candidate> by_name;
  std::map<std::pair<std::string_view, ThreadId>, Nanos> open_until;
  for (const Slice& slice : operators.markers) {
    const std::string_view name = kind == SliceKind::kChosen ? "" : trace.NameOf(slice);
    if (trace.KindOf(slice) != kind || IsAddedByPyTorch(name)) continue;
    const auto inside = operators_before(slice.span.End()) - operators_before(slice.span.start);
    Nanos& end = open_until.try_emplace({name, slice.thread}, kNoTime).first->second;
    if (inside == 0 || slice.span.start < end) continue;
    end = slice.span.End();
    Candidate& candidate = by_name.try_emplace(name, Candidate{name}).first->second;
    candidate.slices.push_back(slice);
    candidate.operators += inside;
    candidate.time += static_cast<double>(slice.span.duration);
  }
  std::vector<Candidate> candidates;
  candidates.reserve(by_name.size());
  for (auto& entry : by_name) candidates.push_back(std::move(entry.second));
  StableSort(candidates, [](const Candidate& a, const Candidate& b) {
    return std::pair(a.operators, a.time) > std::pair(b.operators, b.time);
  });
  return candidates;
}

// Returns the first candidate that repeats, or null. It is also null if that candidate holds less
// than half of `operators`, because then it marks a part that repeats within one inference.
const Candidate* FirstToRepeat(const std::vector<Candidate>& candidates, std::size_t operators) {
  const auto found = std::find_if(candidates.begin(), candidates.end(),
                                  [](const Candidate& one) { return one.slices.size() > 1; });
  return found != candidates.end() && 2 * found->operators >= operators ? &*found : nullptr;
}

struct Period {
  std::size_t first = 0;
  std::size_t length = 0;
  std::size_t repeats = 0;
};

// Finds the longest prefix of `items` that consists of whole repeats of one pattern. It uses the
// table of borders from the Knuth-Morris-Pratt algorithm.
Period LeadingPeriod(const std::vector<std::uint64_t>& items) {
  std::vector<std::size_t> border(items.size() + 1);
  Period period;
  for (std::size_t size = 2; size <= items.size(); ++size) {
    std::size_t k = border[size - 1];
    while (k > 0 && items[k] != items[size - 1]) k = border[k];
    border[size] = items[k] == items[size - 1] ? k + 1 : 0;
    const std::size_t length = size - border[size];
    if (length < size && size % length == 0) period = {0, length, size / length};
  }
  return period;
}

// A few operators may come before or after the repeats. If some stand on both sides, the repeats
// are the blocks of one network.
Period PeriodOf(std::vector<std::uint64_t> items) {
  const auto fits = [&](const Period& period) {
    const std::size_t covered = period.length * period.repeats;
    return covered == items.size() || (period.repeats >= 3 && 4 * covered >= 3 * items.size());
  };
  const Period leading = LeadingPeriod(items);
  std::reverse(items.begin(), items.end());
  Period trailing = LeadingPeriod(items);
  trailing.first = items.size() - trailing.length * trailing.repeats;
  return fits(trailing) ? trailing : fits(leading) ? leading : Period();
}

// An operator's signature is its name and the shape of its weights. Two inferences always have the
// same weights, while similar blocks of one network often do not.
std::vector<std::uint64_t> SignaturesOf(const Trace& trace, const std::vector<Slice>& slices) {
  TextPool weights;
  std::map<std::uint32_t, TextId> of_inputs;
  std::vector<std::uint64_t> signatures;
  signatures.reserve(slices.size());
  for (const Slice& slice : slices) {
    const std::string_view op = trace.NameOf(slice);
    TextId shape;
    if (op == "aten::linear" || op.starts_with("aten::conv")) {
      TextId& known = of_inputs[slice.detail];
      if (!known) {
        const std::vector<TensorDescription> tensors = TensorsOf(trace.texts[TextId(slice.detail)]);
        known = weights.Intern(tensors.size() > 1 ? tensors[1].shape : "");
      }
      shape = known;
    }
    signatures.push_back(std::uint64_t{slice.what} << 32 | shape.index);
  }
  return signatures;
}

void AddRepeats(const Trace& trace, const std::vector<Slice>& of_thread,
                std::vector<Slice>& inferences) {
  const Period period = PeriodOf(SignaturesOf(trace, of_thread));
  for (std::size_t i = 0; i < period.repeats; ++i) {
    Slice slice = of_thread[period.first + i * period.length];
    slice.span.duration =
        of_thread[period.first + (i + 1) * period.length - 1].span.End() - slice.span.start;
    inferences.push_back(slice);
  }
}

// A thread that only runs the backward pass, or does little, calls no inference of its own.
std::vector<Slice> RepeatsOf(const Trace& trace, const Operators& operators) {
  std::map<ThreadId, std::vector<Slice>> threads;
  for (const Slice& slice : operators.outermost) threads[slice.thread].push_back(slice);
  std::size_t most = 0;
  std::erase_if(threads, [&](const auto& thread) {
    return trace.NameOf(thread.second.front()).starts_with("autograd::");
  });
  for (const auto& thread : threads) most = std::max(most, thread.second.size());
  std::vector<Slice> inferences;
  for (const auto& [thread, slices] : threads) {
    if (4 * slices.size() >= most) AddRepeats(trace, slices, inferences);
  }
  StableSort(inferences,
             [](const Slice& a, const Slice& b) { return a.span.start < b.span.start; });
  return inferences;
}

Inferences Chosen(const Trace& trace, const Operators& operators, std::string_view name) {
  std::vector<Candidate> chosen = CandidatesOf(trace, operators, SliceKind::kChosen);
  if (!chosen.empty()) return {std::move(chosen[0].slices), fmt::format("each slice \"{}\"", name)};
  std::vector<chrome::NameCount> offers;
  for (const SliceKind kind : {SliceKind::kStep, SliceKind::kLabel, SliceKind::kModule}) {
    for (const Candidate& candidate : CandidatesOf(trace, operators, kind)) {
      offers.push_back({std::string(kind == SliceKind::kStep ? "ProfilerStep" : candidate.name),
                        candidate.slices.size()});
    }
  }
  throw Error(fmt::format("has no slice \"{}\" with operators in it.{}", name,
                          chrome::SuggestNames(offers)));
}

}  // namespace

Inferences FindInferences(const Trace& trace, const Operators& operators, std::string_view chosen) {
  if (!chosen.empty()) return Chosen(trace, operators, chosen);
  const std::vector<Candidate> steps = CandidatesOf(trace, operators, SliceKind::kStep);
  if (!steps.empty()) return {steps[0].slices, "each profiler step", true};

  const std::vector<Candidate> labels = CandidatesOf(trace, operators, SliceKind::kLabel);
  if (const Candidate* label = FirstToRepeat(labels, labels.empty() ? 0 : labels[0].operators)) {
    return {label->slices, fmt::format("each label \"{}\"", label->name)};
  }
  // A label or a module is better evidence than a repeating pattern, which may be only the blocks
  // of one network.
  std::vector<Slice> repeats = RepeatsOf(trace, operators);
  const std::vector<Candidate> modules = CandidatesOf(trace, operators, SliceKind::kModule);
  const Candidate* const module = FirstToRepeat(modules, operators.outermost.size());
  if (module != nullptr && module->slices.size() != repeats.size()) {
    return {module->slices, fmt::format("each call of the module {}", module->name)};
  }
  for (const std::vector<Candidate>* once : {&labels, &modules}) {
    if (module != nullptr || once->empty() ||
        2 * once->front().operators < operators.outermost.size())
      continue;
    return {once->front().slices,
            fmt::format("the {} \"{}\"{}", once == &labels ? "label" : "module", once->front().name,
                        repeats.empty()
                            ? ""
                            : fmt::format(", whose operators repeat {} times", repeats.size()))};
  }
  if (!repeats.empty()) return {std::move(repeats), "each repeat of the same operators"};
  Slice whole = operators.outermost.front();
  for (const Slice& slice : operators.outermost) {
    whole.span.duration = std::max(whole.span.duration, slice.span.End() - whole.span.start);
  }
  return {{whole}, "the whole trace, in which nothing is marked and nothing repeats"};
}

}  // namespace inferlap::pytorch
