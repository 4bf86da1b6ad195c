// Says which threshold the settings give each layer, and which layers they ignore.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "inferlap/model/comparison.hpp"
#include "inferlap/model/gate_settings.hpp"

namespace inferlap::gate {

bool PatternFits(const std::string& pattern, const std::string& name, std::uint32_t occurrence);

struct LayerSettings {
  double threshold = 0;
  bool ignored = false;
};

class LayerRules {
 public:
  // It keeps a reference to the settings.
  explicit LayerRules(const GateSettings& settings)
      : settings_(settings), matched_(settings.rules.size()) {}

  LayerSettings For(const std::string& name, std::uint32_t occurrence);
  // Adds a note for each pattern that has matched none of the layers so far, which is probably a
  // typing mistake.
  void NoteUnmatchedPatterns(std::vector<GateMessage>& notes) const;

 private:
  const GateSettings& settings_;
  std::vector<bool> matched_;  // One for each rule.
};

}  // namespace inferlap::gate
