// The one use of Boost.Math, which is slow to compile.
#include <boost/math/distributions/students_t.hpp>

#include "gate/evidence.hpp"

namespace inferlap::gate {

double CriticalT(double freedom, double alpha) {
  namespace policies = boost::math::policies;
  using InDoubles = policies::policy<policies::promote_double<false>, policies::digits10<8>>;
  const boost::math::students_t_distribution<double, InDoubles> distribution(freedom);
  return quantile(complement(distribution, alpha));
}

}  // namespace inferlap::gate
