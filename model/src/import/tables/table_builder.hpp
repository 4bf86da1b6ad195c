// What the importers of benchmark programs' tables share in filling a model.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/profile_builder.hpp"
#include "inferlap/decoder/table_reader.hpp"

namespace inferlap::tables {

Average AverageOf(const Statistics& series, double per_inference);

class TableBuilder : public ProfileBuilder {
 public:
  using ProfileBuilder::ProfileBuilder;

  // Each run of a benchmark program is a process, with one network unless more are added.
  NetworkId AddBenchmark(const RunFacts& facts);
  NetworkId AddNetworkToBenchmark(std::string name);
  // If the network has no latency, this gives it the sum of its layers. `series` holds whatever
  // statistics the input has about that sum.
  void SumLayers(NetworkId network, Statistics series);

  Property MakeProperty(std::string_view key, std::string_view value);
  // Something that this form of profile cannot tell, as part of a sentence.
  void NoteLimitation(const std::string& words);

  Model Finish() &&;

 private:
  std::vector<std::string> limitations_;
};

// A Runtime::join for a profile of layers and one of whole inferences, in either order.
Model JoinLatency(Model first, const Model& second);

}  // namespace inferlap::tables
