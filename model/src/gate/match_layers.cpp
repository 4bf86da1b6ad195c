#include "gate/match_layers.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <string_view>
#include <unordered_map>

#include "gate/numbers.hpp"
#include "inferlap/model/operators.hpp"

namespace inferlap::gate {
namespace {

// Aligning takes quadratic time, so a gap with more pairs of layers than this is matched by
// occurrence instead.
constexpr std::size_t kMaxAlignedPairs = 4'000'000;

using Positions = std::vector<std::size_t>;

bool SameName(const LayerKey& a, const LayerKey& b) { return !a.name.empty() && a.name == b.name; }

bool SameIdentity(const LayerKey& a, const LayerKey& b) {
  return a.name.empty() == b.name.empty() && a.Identity() == b.Identity();
}

// If one profile has only names and the other has only operators, just the positions are left to
// compare.
bool OnlyPositionsCompare(LayerKeys first, LayerKeys second) {
  const auto both_have = [&](std::string_view LayerKey::*part) {
    const auto has = [part](const LayerKey& layer) { return !(layer.*part).empty(); };
    return std::any_of(first.begin(), first.end(), has) &&
           std::any_of(second.begin(), second.end(), has);
  };
  return !both_have(&LayerKey::name) && !both_have(&LayerKey::op);
}

// Says how well two layers go together, and is 0 if they cannot be the same. Similar times break
// ties, which shows which of several convolutions in a row is the new one.
float Similarity(const LayerKey& a, const LayerKey& b) {
  const bool same_op = a.op == b.op && (!a.op.empty() || (a.name.empty() && b.name.empty()));
  if (!SameName(a, b) && !same_op) return 0;
  return static_cast<float>((SameName(a, b) ? 4 : 2) + 1 / (1 + std::abs(a.log_time - b.log_time)));
}

double Likeness(const Matches& matches, std::size_t first_size) {
  const auto matched = static_cast<std::size_t>(
      std::count_if(matches.begin(), matches.end(), [](auto match) { return match.has_value(); }));
  if (matched == matches.size() && matched == first_size) return 1;
  // Nearly every network begins with "input" and ends with "output".
  const bool shares_inner_layer =
      matches.size() > 2 && std::any_of(matches.begin() + 1, matches.end() - 1,
                                        [](auto match) { return match.has_value(); });
  const bool shares_enough = 2 * matched >= std::min(first_size, matches.size()) &&
                             8 * matched >= std::max(first_size, matches.size());
  if (!shares_inner_layer || !shares_enough) return 0;
  return static_cast<double>(2 * matched) / static_cast<double>(first_size + matches.size());
}

class Matcher {
 public:
  Matcher(LayerKeys first, LayerKeys second)
      : first_(first), second_(second), matches_(second.size()), taken_(first.size()) {}

  Matching Run() && {
    MatchUniqueNames();
    for (const auto& [anchor, gap] : Gaps()) Align(gap);
    // A named layer that is still unmatched may have moved to another place.
    Gap rest;
    for (const auto& [anchor, gap] : Gaps()) {
      std::copy_if(gap.first.begin(), gap.first.end(), std::back_inserter(rest.first),
                   [&](std::size_t i) { return !first_[i].name.empty(); });
      std::copy_if(gap.second.begin(), gap.second.end(), std::back_inserter(rest.second),
                   [&](std::size_t i) { return !second_[i].name.empty(); });
    }
    MatchByOccurrence(rest);
    // Renamed layers are matched only by their place, which does not show that the networks are the
    // same. So the likeness is measured before that.
    const double likeness = Likeness(matches_, first_.size());
    for (const auto& [anchor, gap] : Gaps()) MatchRenamed(gap);
    return {std::move(matches_), likeness};
  }

 private:
  // The unmatched layers of each list that follow the same matched one.
  struct Gap {
    Positions first;
    Positions second;
  };

  void Match(std::size_t in_first, std::size_t in_second) {
    matches_[in_second] = in_first;
    taken_[in_first] = true;
  }

  void MatchUniqueNames() {
    std::unordered_map<std::string_view, Gap> by_name;
    for (std::size_t i = 0; i < first_.size(); ++i) {
      if (!first_[i].name.empty()) by_name[first_[i].name].first.push_back(i);
    }
    for (std::size_t i = 0; i < second_.size(); ++i) {
      if (!second_[i].name.empty()) by_name[second_[i].name].second.push_back(i);
    }
    for (const auto& [name, uses] : by_name) {
      if (uses.first.size() == 1 && uses.second.size() == 1) Match(uses.first[0], uses.second[0]);
    }
  }

  // The key of a gap is the position in the first list at which it begins.
  [[nodiscard]] std::map<std::size_t, Gap> Gaps() const {
    std::map<std::size_t, Gap> gaps;
    for (std::size_t i = 0, start = 0; i < first_.size(); ++i) {
      if (taken_[i]) {
        start = i + 1;
      } else {
        gaps[start].first.push_back(i);
      }
    }
    for (std::size_t i = 0, start = 0; i < second_.size(); ++i) {
      if (const auto match = matches_[i]) {
        start = *match + 1;
      } else {
        gaps[start].second.push_back(i);
      }
    }
    return gaps;
  }

  // Picks the pairs that keep the order of both sides and have the greatest total similarity.
  void Align(const Gap& gap) {
    const std::size_t rows = gap.first.size();
    const std::size_t columns = gap.second.size();
    if (rows * columns > kMaxAlignedPairs) return MatchByOccurrence(gap);

    std::vector<float> totals((rows + 1) * (columns + 1));
    const auto best = [&](std::size_t row, std::size_t column) -> float& {
      return totals[row * (columns + 1) + column];
    };
    for (std::size_t row = 1; row <= rows; ++row) {
      for (std::size_t column = 1; column <= columns; ++column) {
        const float pair = Similarity(first_[gap.first[row - 1]], second_[gap.second[column - 1]]);
        best(row, column) = std::max(
            {best(row - 1, column), best(row, column - 1), best(row - 1, column - 1) + pair});
      }
    }
    for (std::size_t row = rows, column = columns; row > 0 && column > 0;) {
      if (best(row, column) == best(row - 1, column)) {
        --row;
      } else if (best(row, column) == best(row, column - 1)) {
        --column;
      } else {
        --row;
        --column;
        Match(gap.first[row], gap.second[column]);
      }
    }
  }

  // Matches the n-th layer of each name or operator with the n-th on the other side.
  void MatchByOccurrence(const Gap& gap) {
    std::unordered_map<std::string_view, Gap> by_key;
    for (const std::size_t i : gap.first) by_key[first_[i].Identity()].first.push_back(i);
    for (const std::size_t i : gap.second) by_key[second_[i].Identity()].second.push_back(i);
    for (const auto& [key, uses] : by_key) {
      for (std::size_t n = 0; n < std::min(uses.first.size(), uses.second.size()); ++n) {
        Match(uses.first[n], uses.second[n]);
      }
    }
  }

  // Where operators are unknown and a gap has as many layers on both sides, they are taken to be
  // the same layers under new names. If one has lost most of its time, its work has gone to another
  // layer, and none of them is matched.
  void MatchRenamed(const Gap& gap) {
    const auto fits = [&](std::size_t i, std::size_t j) {
      const bool shrank = second_[j].log_time < first_[i].log_time - std::log(3.0);
      return (first_[i].op.empty() || second_[j].op.empty()) && (gap.first.size() == 1 || !shrank);
    };
    if (!std::equal(gap.first.begin(), gap.first.end(), gap.second.begin(), gap.second.end(),
                    fits)) {
      return;
    }
    for (std::size_t n = 0; n < gap.first.size(); ++n) Match(gap.first[n], gap.second[n]);
  }

  LayerKeys first_;
  LayerKeys second_;
  Matches matches_;
  std::vector<bool> taken_;
};

}  // namespace

LayerKey KeyOf(const LayerSample& layer) {
  const std::string& name = layer.stable_name.empty() ? layer.name : layer.stable_name;
  return {.name = layer.named ? std::string_view(name) : std::string_view(),
          .op = CommonOperator(layer.op),
          .log_time = LogTime(layer.time.median)};
}

Matching MatchLayers(LayerKeys first, LayerKeys second) {
  const bool in_step = first.size() == second.size() &&
                       (std::equal(first.begin(), first.end(), second.begin(), SameIdentity) ||
                        OnlyPositionsCompare(first, second));
  if (!in_step) return Matcher(first, second).Run();
  Matches matches(second.size());
  for (std::size_t i = 0; i < matches.size(); ++i) matches[i] = i;
  return {std::move(matches), 1};
}

}  // namespace inferlap::gate
