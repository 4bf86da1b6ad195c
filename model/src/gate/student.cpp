// The one use of Boost.Math, which is slow to compile.
#include <boost/math/distributions/students_t.hpp>

#include <map>
#include <utility>

#include "gate/evidence.hpp"

namespace inferlap::gate {

double CriticalT(double freedom, double alpha) {
  namespace policies = boost::math::policies;
  using InDoubles = policies::policy<policies::promote_double<false>, policies::digits10<8>>;
  // Each takes an iteration to find, and all of a network's layers ask for the same few.
  thread_local std::map<std::pair<double, double>, double> known;
  const auto [found, is_new] = known.try_emplace({freedom, alpha});
  if (is_new) {
    const boost::math::students_t_distribution<double, InDoubles> distribution(freedom);
    found->second = quantile(complement(distribution, alpha));
  }
  return found->second;
}

}  // namespace inferlap::gate
