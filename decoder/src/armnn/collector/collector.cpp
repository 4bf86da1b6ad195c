#include "inferlap/decoder/armnn/collector.hpp"

#include <exception>
#include <thread>
#include <utility>

#include "armnn/collector/draining.hpp"
#include "armnn/collector/socket.hpp"
#include "armnn/collector/spool.hpp"
#include "armnn/collector/writing.hpp"

namespace inferlap {

struct Collector::State {
  State(CollectorOptions given_options, OpenOutput given_open)
      : options(std::move(given_options)),
        open(std::move(given_open)),
        spool(options.buffer_bytes) {}
  ~State() { Finish(); }

  void Drain(collector::Descriptor listener) {
    try {
      survivors = collector::DrainSockets(std::move(listener), stop, options, spool);
    } catch (const std::exception& error) {
      spool.Fail(error.what());
    }
  }

  void Finish() {
    collector::Raise(stop);
    if (draining.joinable()) draining.join();
    spool.End();
    if (writing.joinable()) writing.join();
  }

  const CollectorOptions options;
  const OpenOutput open;
  const collector::Descriptor stop = collector::MakeFlag();
  collector::Spool spool;
  std::vector<collector::Descriptor> survivors;
  std::thread draining;
  std::thread writing;
};

Collector::Collector(CollectorOptions options, OpenOutput open)
    : state_(std::make_unique<State>(std::move(options), std::move(open))) {
  State& state = *state_;
  state.draining = std::thread(&State::Drain, &state, collector::Listen(state.options.socket));
  state.writing = std::thread([&state] { collector::WriteSpool(state.spool, state.open); });
}

Collector::~Collector() = default;

CollectorStatus Collector::Status() const { return state_->spool.Status(); }

std::vector<std::string> Collector::TakeWarnings() { return state_->spool.TakeWarnings(); }

void Collector::Finish(const std::function<void(int)>& adopt) {
  state_->Finish();
  for (const collector::Descriptor& socket : std::exchange(state_->survivors, {})) {
    if (adopt) adopt(socket.Number());
  }
}

}  // namespace inferlap
