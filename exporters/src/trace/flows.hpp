// The arrows of one inference: from each layer's execution to those of the layers that it feeds.
#pragma once

#include <vector>

#include "trace/trace.hpp"

namespace inferlap::trace {

class Flows {
 public:
  explicit Flows(const Model& model) : model_(model), latest_(model.layers.size()) {}

  void Connect(std::span<const Execution> executions) {
    first_ = executions.data();
    ends_.resize(std::max(ends_.size(), executions.size()));
    for (std::size_t to = 0; to < executions.size(); ++to) {
      const Execution& execution = executions[to];
      ends_[to].in.clear();
      ends_[to].out.clear();
      if (!execution.layer || !execution.span.Finished()) continue;
      for (const LayerId input : model_.layers[execution.layer].inputs) {
        const Execution* from = latest_[input];
        if (from == nullptr || from->inference != execution.inference) continue;
        ends_[from - first_].out.push_back(++count_);
        ends_[to].in.push_back(count_);
      }
      latest_[execution.layer] = &execution;
    }
  }

  // `execution` is one of those last connected.
  void Attach(const Execution& execution, Slice& slice) const {
    slice.flows_in = ends_[&execution - first_].in;
    slice.flows_out = ends_[&execution - first_].out;
  }

 private:
  struct Ends {
    std::vector<std::uint64_t> in;
    std::vector<std::uint64_t> out;
  };

  const Model& model_;
  Table<const Execution*, Layer> latest_;
  const Execution* first_ = nullptr;
  std::vector<Ends> ends_;
  std::uint64_t count_ = 0;
};

}  // namespace inferlap::trace
