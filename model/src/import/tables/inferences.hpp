// For profiles that list each inference's layers, but do not say which network it belongs to.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "import/tables/table_builder.hpp"

namespace inferlap::tables {

// One execution of one layer. The place and the name together identify the layer.
struct ListedExecution {
  std::int64_t place = 0;
  std::string name;
  Span span;
};

// Puts inferences that ran the same layers into one network, so that different networks are never
// averaged together.
class InferenceGrouper {
 public:
  // Describes the layer of an execution, apart from its name. It is called once for each layer.
  using Describe = std::function<Layer(std::size_t execution)>;

  explicit InferenceGrouper(TableBuilder& builder) : builder_(builder) {}

  // An inference that is not whole joins the previous network, if that network has all of its
  // layers.
  InferenceId Add(Span span, const std::vector<ListedExecution>& executions, bool is_whole,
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

double TotalDuration(const std::vector<ListedExecution>& executions);

// Lays the executions end to end from the start of `within`, and scales them so that together they
// take `busy` nanoseconds, or all of `within` if that is shorter.
void LayOut(std::vector<ListedExecution>& executions, double busy, Span within);

}  // namespace inferlap::tables
