// For profiles that list each inference's layers, but do not say which network it is of.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "import/tables/table_builder.hpp"

namespace inferlap::tables {

// One run of one layer. The place and the name together tell which layer.
struct Step {
  std::int64_t place = 0;
  std::string name;
  Span span;
};

// Inferences that ran the same layers are of one network. Others are not averaged with them.
class InferenceSorter {
 public:
  // Gives all but the name of a layer, when it is first met.
  using Describe = std::function<Layer(std::size_t step)>;

  explicit InferenceSorter(TableBuilder& builder) : builder_(builder) {}

  // An inference that lacks steps is taken for the last network's, if that has all that it has.
  InferenceId Add(Span span, const std::vector<Step>& steps, bool is_whole,
                  const Describe& describe);

 private:
  using Key = std::pair<std::int64_t, std::string>;
  struct Known {
    NetworkId network;
    std::map<Key, LayerId> layers;
  };

  TableBuilder& builder_;
  std::map<std::vector<Key>, Known> networks_;
  Known* last_ = nullptr;
};

// Divides `whole` among the steps in proportion to their durations, and lays them end to end.
void ScaleInto(Span whole, std::vector<Step>& steps);

}  // namespace inferlap::tables
