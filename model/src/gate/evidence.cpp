#include "gate/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace inferlap::gate {
namespace {

// Whether chance would put every new run behind every base run more than once in 100 times.
bool AreFew(RunCounts counts) {
  double orders = 1;
  for (std::size_t i = 1; i <= counts.after && orders < 100; ++i) {
    orders *= static_cast<double>(counts.before + i) / static_cast<double>(i);
  }
  return orders < 100;
}

double ObservedFreedom(const RunNoise& noise, RunCounts counts) {
  return noise.paired ? counts.Freedom() / 2 : counts.Freedom();
}

double CriticalFor(const RunNoise& noise, RunCounts counts, double alpha) {
  return CriticalT(ObservedFreedom(noise, counts) + noise.assumed_freedom, alpha);
}

// The size that a shift must exceed to count as confirmed.
double Hurdle(const Evidence& evidence, double margin, RunCounts counts) {
  const RunNoise& noise = evidence.noise;
  const double error = evidence.Error(counts);
  double hurdle = margin + CriticalFor(noise, counts, evidence.alpha) * error;
  if (AreFew(counts)) hurdle = std::max(hurdle, margin + noise.swing);
  if (evidence.unchanged_alpha) {
    hurdle = std::max(hurdle, CriticalFor(noise, counts, *evidence.unchanged_alpha) * error);
  }
  return hurdle;
}

}  // namespace

double Evidence::Error(RunCounts counts) const {
  const double assumed = noise.assumed / (1 + ObservedFreedom(noise, counts));
  // One run a side shows no variance. More would spread over the swing that it did show.
  const double foreseen = runs.Freedom() == 0 && counts.Freedom() > 0 ? noise.swing / 2 : 0;
  return std::sqrt(std::max({noise.variance, assumed * assumed, foreseen * foreseen}) *
                   counts.Leverage());
}

int Evidence::Confirms(double margin) const {
  if (std::abs(shift) <= margin || std::abs(shift) <= Hurdle(*this, margin, runs)) return 0;
  if (shift > 0) return may_be_slower ? 1 : 0;
  return may_be_faster ? -1 : 0;
}

double Evidence::Radius() const { return CriticalFor(noise, runs, 0.025) * Error(runs); }

double Evidence::Detectable(double margin, RunCounts counts) const {
  constexpr double kFourInFive = 0.8416;  // The normal distribution's 80th percentile.
  return Hurdle(*this, margin, counts) + kFourInFive * Error(counts);
}

double Mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double Scatter(std::span<const double> values) {
  const double mean = Mean(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum;
}

}  // namespace inferlap::gate
