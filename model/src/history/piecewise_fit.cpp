#include "history/piecewise_fit.hpp"

#include <algorithm>
#include <cmath>

namespace inferlap::history {
namespace {

// A slope over fewer builds than this cannot be told from a step or two.
constexpr std::size_t kShortestSlope = 5;
// Only this many possible beginnings of the last piece are kept, so that the time grows in
// proportion to the builds. The newest are kept whatever they cost, because their pieces are still
// too short to judge.
constexpr std::size_t kKeptBeginnings = 32;
constexpr std::size_t kNewestBeginnings = 12;

// Fits the levels from `begin` on by weighted least squares. They are added one at a time.
class Piece {
 public:
  explicit Piece(std::size_t begin) : begin_(begin), end_(begin) {}

  void Extend(const Level& level) {
    const double weight = 1 / level.variance;
    const double dx = static_cast<double>(end_++) - x_;
    const double dy = level.value - y_;
    const double part = weight / (weight_ + weight);
    const double gain = weight_ * part;
    weight_ += weight;
    x_ += part * dx;
    y_ += part * dy;
    xx_ += gain * dx * dx;
    xy_ += gain * dx * dy;
    yy_ += gain * dy * dy;
  }

  [[nodiscard]] std::size_t Begin() const { return begin_; }
  [[nodiscard]] std::size_t End() const { return end_; }
  [[nodiscard]] double Cost(double slope_penalty) const { return yy_ - SlopeGain(slope_penalty); }

  // The squared error that is saved by cutting this piece into two level ones, of which `left` is
  // the first.
  [[nodiscard]] double GainOfCutAfter(const Piece& left) const {
    return (left.y_ - y_) * (left.y_ - y_) * left.weight_ * weight_ / (weight_ - left.weight_);
  }

  [[nodiscard]] Fitted At(std::size_t position, double slope_penalty) const {
    Fitted fitted{y_, 1 / weight_, begin_, end_};
    if (SlopeGain(slope_penalty) > 0) {
      const double dx = static_cast<double>(position) - x_;
      fitted.value += dx * xy_ / xx_;
      fitted.variance += dx * dx / xx_;
    }
    return fitted;
  }

 private:
  // The squared error that a slope saves, less its penalty. It is 0 if a level piece is better.
  [[nodiscard]] double SlopeGain(double penalty) const {
    return end_ - begin_ < kShortestSlope ? 0 : std::max(xy_ * xy_ / xx_ - penalty, 0.0);
  }

  std::size_t begin_;
  std::size_t end_;
  double weight_ = 0;
  double x_ = 0;  // The weighted means.
  double y_ = 0;
  double xx_ = 0;  // The sums of products of the distances from the means.
  double xy_ = 0;
  double yy_ = 0;
};

// A slope costs less than a cut, so it may win where one step fits better. Returns the two pieces
// of such a step, or else the piece itself.
std::vector<Piece> PreferStep(const Piece& piece, std::span<const Level> levels,
                              double slope_penalty) {
  std::vector<Piece> pieces{piece};
  if (piece.Cost(slope_penalty) == piece.Cost(HUGE_VAL)) return pieces;
  Piece left(piece.Begin());
  Piece best_left = left;
  double best_gain = piece.Cost(HUGE_VAL) - piece.Cost(0);
  for (std::size_t i = piece.Begin(); i + 1 < piece.End(); ++i) {
    left.Extend(levels[i]);
    if (const double gain = piece.GainOfCutAfter(left); gain > best_gain) {
      best_gain = gain;
      best_left = left;
    }
  }
  if (best_left.End() == piece.Begin()) return pieces;
  Piece right(best_left.End());
  while (right.End() < piece.End()) right.Extend(levels[right.End()]);
  return {best_left, right};
}

struct Candidate {
  Piece last_piece;
  double cost_before = 0;  // Of all earlier pieces, and of the cut.
  double cost = 0;
};

}  // namespace

std::vector<Fitted> FitPieces(std::span<const Level> levels, std::span<const double> cut_penalties,
                              double slope_penalty) {
  const auto cheaper = [](const Candidate& a, const Candidate& b) { return a.cost < b.cost; };
  std::vector<Candidate> candidates;
  std::vector<Candidate> best;  // The best candidate for the levels up to each position.
  for (std::size_t i = 0; i < levels.size(); ++i) {
    candidates.push_back({Piece(i), i == 0 ? 0 : best.back().cost + cut_penalties[i]});
    for (Candidate& candidate : candidates) {
      candidate.last_piece.Extend(levels[i]);
      candidate.cost = candidate.cost_before + candidate.last_piece.Cost(slope_penalty);
    }
    best.push_back(*std::min_element(candidates.begin(), candidates.end(), cheaper));
    if (candidates.size() < kKeptBeginnings) continue;
    candidates.erase(
        std::max_element(candidates.begin(), candidates.end() - kNewestBeginnings, cheaper));
  }

  std::vector<Fitted> fitted(levels.size());
  for (std::size_t end = levels.size(); end > 0; end = best[end - 1].last_piece.Begin()) {
    for (const Piece& piece : PreferStep(best[end - 1].last_piece, levels, slope_penalty)) {
      for (std::size_t i = piece.Begin(); i < piece.End(); ++i) {
        fitted[i] = piece.At(i, slope_penalty);
      }
    }
  }
  return fitted;
}

}  // namespace inferlap::history
