// Gathers one stream's counter samples, which may precede their directory.
#pragma once

#include <map>
#include <vector>

#include "inferlap/model/model.hpp"

namespace inferlap::timeline {

class Counters {
 public:
  void Add(const CounterDirectory& directory);
  // Says whether the sample's time is one that a clock could give.
  bool Add(const CounterValues& values);
  void MoveTo(Model& model, ProcessId process);

  [[nodiscard]] std::size_t Bytes() const { return sample_count_ * sizeof(CounterSample); }

 private:
  std::map<std::uint16_t, CounterDeclaration> declarations_;  // By their lowest uid.
  std::map<std::uint16_t, std::vector<CounterSample>> samples_;
  std::size_t sample_count_ = 0;
};

}  // namespace inferlap::timeline
