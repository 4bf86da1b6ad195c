#include "support/halves.hpp"

#include <future>

namespace inferlap {

void InHalves(std::size_t size, const std::function<void(std::size_t half)>& work) {
  constexpr std::size_t kWorthAThread = 100'000;
  const std::launch how =
      size < kWorthAThread ? std::launch::deferred : std::launch::async | std::launch::deferred;
  std::future<void> second = std::async(how, [&] { work(1); });
  work(0);
  second.get();
}

}  // namespace inferlap
