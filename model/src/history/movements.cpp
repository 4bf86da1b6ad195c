#include "history/movements.hpp"

#include <algorithm>
#include <cmath>

#include "gate/estimate.hpp"
#include "history/piecewise_fit.hpp"

namespace inferlap::history {
namespace {

// The variances that are assumed, or taken from other layers, count as this many degrees of
// freedom.
constexpr double kBorrowedDegreesOfFreedom = 8;
// These penalties are parts of that for a cut. A slope costs less, because unlike a cut it has no
// place that could be chosen to fit the noise.
constexpr double kSlopePenalty = 0.75;
constexpr double kChangedBuildPenalty = 0.5;
// A cut may be there only because a slope begins, so the jump across it is tested too.
constexpr double kJumpPenalty = 0.7;
constexpr std::size_t kComparedBuilds = 10;

class MovementFinder {
 public:
  MovementFinder(const Levels& levels, const MovementSearch& search)
      : levels_(levels.builds), margin_(search.margin) {
    const double places = static_cast<double>(levels_.size());
    const double t = gate::CriticalT(levels.degrees_of_freedom + kBorrowedDegreesOfFreedom,
                                     search.risk / places / 2);
    slope_penalty_ = kSlopePenalty * t * t;
    for (const Level& level : levels_) {
      const bool changed =
          search.changed_builds != nullptr && search.changed_builds->contains(level.build);
      cut_penalties_.push_back((changed ? kChangedBuildPenalty : 1) * t * t);
    }
    fitted_ = FitPieces(levels_, cut_penalties_, slope_penalty_);
  }

  FittedMovements Run() && {
    std::size_t last_step = 0;
    for (std::size_t i = 1; i < fitted_.size(); ++i) {
      if (fitted_[i].begin != i || !SurelyApart(i - 1, i, cut_penalties_[i])) continue;
      AddCreep(last_step, i);
      const std::size_t first = std::max(fitted_[i - 1].begin, i - std::min(i, kComparedBuilds));
      const std::size_t end = std::min(fitted_[i].end, i + kComparedBuilds);
      Add(HistoryChangeKind::kStep, i - 1, i, Range(first, i - 1), Range(i, end - 1));
      last_step = i;
    }
    AddCreep(last_step, fitted_.size());
    for (const Fitted& fitted : fitted_) course_.fitted.push_back(fitted.value);
    return std::move(course_);
  }

 private:
  [[nodiscard]] BuildRange Range(std::size_t first, std::size_t last) const {
    return {levels_[first].build, levels_[last].build};
  }

  [[nodiscard]] double Rise(std::size_t from, std::size_t to) const {
    return fitted_[to].value - fitted_[from].value;
  }

  [[nodiscard]] bool SurelyApart(std::size_t from, std::size_t to, double penalty) const {
    const double rise = Rise(from, to);
    const double variance = fitted_[from].variance + fitted_[to].variance;
    return std::abs(rise) > margin_ && rise * rise > kJumpPenalty * penalty * variance;
  }

  void Add(HistoryChangeKind kind, std::size_t from, std::size_t to, BuildRange before,
           BuildRange after) {
    course_.movements.push_back({kind, Range(from + 1, to), fitted_[from].value, fitted_[to].value,
                                 before, after,
                                 levels_[from].on_other_backend || levels_[to].on_other_backend});
  }

  // Adds up slopes and small steps. A stretch of creep ends where the fit turns back by more than
  // the margin.
  void AddCreep(std::size_t begin, std::size_t end) {
    std::size_t low = begin;
    std::size_t high = begin;
    for (std::size_t i = begin + 1; i < end; ++i) {
      if (Rise(low, i) <= 0) low = i;
      if (Rise(high, i) >= 0) high = i;
      if (Rise(low, high) <= margin_) continue;
      const std::size_t from = std::min(low, high);
      const double sign = high > low ? 1 : -1;
      std::size_t to = i;
      for (std::size_t next = i; next < end && sign * Rise(next, to) <= margin_; ++next) {
        if (sign * Rise(to, next) > 0) to = next;
      }
      if (to - from > 1 && SurelyApart(from, to, slope_penalty_)) {
        const std::size_t third = (to - from) / 3;
        Add(HistoryChangeKind::kCreep, from, to, Range(from, from + third), Range(to - third, to));
      }
      i = low = high = to;
    }
  }

  std::span<const Level> levels_;
  double margin_;
  double slope_penalty_ = 0;
  std::vector<double> cut_penalties_;
  std::vector<Fitted> fitted_;
  FittedMovements course_;
};

}  // namespace

FittedMovements FindMovements(const Levels& levels, const MovementSearch& search) {
  return levels.builds.empty() ? FittedMovements{} : MovementFinder(levels, search).Run();
}

}  // namespace inferlap::history
