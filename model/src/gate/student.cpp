// Student's t from Boost.Math. It has a file of its own because Boost.Math is slow to compile.
#include <boost/math/distributions/students_t.hpp>

#include <map>
#include <utility>

#include "gate/estimate.hpp"

namespace inferlap::gate {

double CriticalT(double degrees_of_freedom, double risk) {
  namespace policies = boost::math::policies;
  // Boost.Math normalises the policy in its inner calls. Given any other form of it, the compiler
  // makes the largest functions twice.
  using InDoubles =
      policies::normalise<policies::policy<policies::digits10<8>>, policies::promote_float<false>,
                          policies::promote_double<false>>::type;
  // Finding a value takes an iteration, and all of a network's layers ask for the same few.
  thread_local std::map<std::pair<double, double>, double> known;
  const auto [found, is_new] = known.try_emplace({degrees_of_freedom, risk});
  if (is_new) {
    const boost::math::students_t_distribution<double, InDoubles> distribution(degrees_of_freedom);
    found->second = quantile(complement(distribution, risk));
  }
  return found->second;
}

}  // namespace inferlap::gate
