// Gives each value of an event to the inference and the measurement that it belongs to.
// Arm NN files values by position, so a kernel that runs only at first makes later values slide.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "import/armnn/report/inference_events.hpp"
#include "import/armnn/report/names.hpp"
#include "inferlap/decoder/armnn/report.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap::report {

// Its start is still on the report's clock, which may wrap, or is kNoTime.
struct Sample {
  std::uint32_t inference = 0;
  Span span;
};

struct KernelSample {
  std::uint32_t inference = 0;
  // Position in Timings::kernels, or one past the last where the report does not tell which.
  std::uint32_t kernel = 0;
  Nanos duration = 0;
};

struct Timings {
  std::vector<Sample> samples;  // By inference, at most one each.
  std::vector<KernelName> kernels;
  std::vector<KernelSample> kernel_samples;  // By inference, then in the order in which they ran.
};

// By how much two readings of one moment may differ: Arm NN keeps times in doubles.
Nanos RoundingAt(Nanos time);

// Reads the events of one network, and notes in the model what it moved or dropped.
class TimingReader {
 public:
  TimingReader(const InferenceEvents& events, Model& model);

  // One like `other` that makes its notes in another model, and so can work beside it.
  TimingReader(TimingReader other, Model& model) : TimingReader(std::move(other)) {
    model_ = &model;
  }

  // One for each inference. Any may lack a start or a duration.
  [[nodiscard]] const std::vector<Span>& Inferences() const { return inferences_; }

  // Whether the starts are those of a 32-bit clock, which times everything only up to whole turns.
  [[nodiscard]] bool ClockTurns() const { return clock_turns_; }
  // Whether inferences take so much of a turn that a start cannot tell which it is in.
  [[nodiscard]] bool InferencesAreLong() const { return inferences_are_long_; }

  [[nodiscard]] Timings Read(const ReportEvent& event) const;

  // How long after its inference's start this is, or kNoTime if it is not inside that inference.
  [[nodiscard]] Nanos DelayIn(std::size_t inference, Nanos start) const;

 private:
  struct Slots;

  void ReadInferences(const InferenceEvents& events);
  [[nodiscard]] Timings ReadAsFiled(const Slots& slots) const;
  void DropImpossible(const Slots& slots, Timings& timings) const;
  void Repair(Slots& slots) const;
  void ReadAligned(const Slots& slots, Timings& timings) const;
  bool ReadSlid(const Slots& slots, Timings& timings) const;
  bool ReadByTime(const Slots& slots, Timings& timings) const;
  void ReadKernels(const Slots& slots, Timings& timings) const;
  [[nodiscard]] Nanos UnwrapKernel(std::size_t inference, Nanos duration) const;
  void AddKernel(std::uint32_t inference, std::size_t kernel, Nanos duration,
                 Timings& timings) const;
  void AddLastKernels(std::uint32_t inference, std::span<const Nanos> durations,
                      Timings& timings) const;
  void SettleKernels(const Slots& slots, bool slid, Timings& timings) const;
  void Note(Problem problem, const Slots& slots, std::string_view what) const;

  Model* model_;
  std::size_t count_ = 0;
  std::vector<Span> inferences_;
  bool clock_works_ = false;  // Most events' starts and stops bear out their durations.
  bool starts_ascend_ = false;
  bool clock_turns_ = false;
  bool inferences_are_long_ = false;
};

}  // namespace inferlap::report
