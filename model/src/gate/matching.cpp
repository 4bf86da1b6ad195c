#include "gate/matching.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <string_view>
#include <unordered_map>

#include "gate/robust.hpp"

namespace inferlap::gate {
namespace {

// Stretches with more pairs of layers than this are matched by occurrence instead of aligned.
constexpr std::size_t kMaxAlignedPairs = 4'000'000;

using Positions = std::vector<std::size_t>;

bool SameName(const LayerSample& a, const LayerSample& b) {
  return a.named && b.named && a.name == b.name;
}

// What a layer is known by, where its position is not to be trusted.
std::string_view KeyOf(const LayerSample& layer) { return layer.named ? layer.name : layer.op; }

bool SameKey(const LayerSample* a, const LayerSample* b) {
  return a->named == b->named && KeyOf(*a) == KeyOf(*b);
}

// A capture has names and no operators, and a report may have only operators.
bool OnlyPositionsCompare(LayerList first, LayerList second) {
  const auto both_have = [&](auto has) {
    return std::any_of(first.begin(), first.end(), has) &&
           std::any_of(second.begin(), second.end(), has);
  };
  return !both_have([](const LayerSample* layer) { return layer->named; }) &&
         !both_have([](const LayerSample* layer) { return !layer->op.empty(); });
}

// How well two layers go together; 0 if they cannot be the same. Like times break ties, which
// tells which of several convolutions in a row is the new one.
float Affinity(const LayerSample& a, const LayerSample& b) {
  const bool same_op = a.op == b.op && (!a.op.empty() || (!a.named && !b.named));
  if (!SameName(a, b) && !same_op) return 0;
  const double distance = std::abs(LogTime(a.time.median) - LogTime(b.time.median));
  return static_cast<float>((SameName(a, b) ? 4 : 2) + 1 / (1 + distance));
}

class Matcher {
 public:
  Matcher(LayerList first, LayerList second)
      : first_(first), second_(second), matches_(second.size()), taken_(first.size()) {}

  Matches Run() && {
    MatchUniqueNames();
    for (const auto& [anchor, gap] : Gaps()) Align(gap);
    Gap rest;
    for (const auto& [anchor, gap] : Gaps()) {
      std::copy_if(gap.first.begin(), gap.first.end(), std::back_inserter(rest.first),
                   [&](std::size_t i) { return first_[i]->named; });
      std::copy_if(gap.second.begin(), gap.second.end(), std::back_inserter(rest.second),
                   [&](std::size_t i) { return second_[i]->named; });
    }
    MatchByOccurrence(rest);
    return std::move(matches_);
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
      if (first_[i]->named) by_name[first_[i]->name].first.push_back(i);
    }
    for (std::size_t i = 0; i < second_.size(); ++i) {
      if (second_[i]->named) by_name[second_[i]->name].second.push_back(i);
    }
    for (const auto& [name, uses] : by_name) {
      if (uses.first.size() == 1 && uses.second.size() == 1) Match(uses.first[0], uses.second[0]);
    }
  }

  // By the position in the first list at which each begins.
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

  // Picks the pairs, in order on both sides, with the most affinity in all.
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
        const float pair = Affinity(*first_[gap.first[row - 1]], *second_[gap.second[column - 1]]);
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

  void MatchByOccurrence(const Gap& gap) {
    std::unordered_map<std::string_view, Gap> by_key;
    for (const std::size_t i : gap.first) by_key[KeyOf(*first_[i])].first.push_back(i);
    for (const std::size_t i : gap.second) by_key[KeyOf(*second_[i])].second.push_back(i);
    for (const auto& [key, uses] : by_key) {
      for (std::size_t n = 0; n < std::min(uses.first.size(), uses.second.size()); ++n) {
        Match(uses.first[n], uses.second[n]);
      }
    }
  }

  LayerList first_;
  LayerList second_;
  Matches matches_;
  std::vector<bool> taken_;
};

}  // namespace

Matches MatchLayers(LayerList first, LayerList second) {
  const bool in_step = first.size() == second.size() &&
                       (std::equal(first.begin(), first.end(), second.begin(), SameKey) ||
                        OnlyPositionsCompare(first, second));
  if (!in_step) return Matcher(first, second).Run();
  Matches matches(second.size());
  for (std::size_t i = 0; i < matches.size(); ++i) matches[i] = i;
  return matches;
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
                             4 * matched >= std::max(first_size, matches.size());
  if (!shares_inner_layer || !shares_enough) return 0;
  return static_cast<double>(2 * matched) / static_cast<double>(first_size + matches.size());
}

}  // namespace inferlap::gate
