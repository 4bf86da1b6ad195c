#include "process/recording/recorder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "inferlap/decoder/error.hpp"
#include "inferlap/model/units.hpp"
#include "io/console.hpp"
#include "process/held_signals.hpp"

namespace inferlap::cli {
namespace {

using RecorderClock = std::chrono::steady_clock;

// The live line. Its rates are those of the last second.
class RecordingLine {
 public:
  void Show(const CollectorStatus& status) {
    const std::chrono::duration<double> passed = RecorderClock::now() - since_;
    if (passed >= std::chrono::seconds(1)) {
      const auto rate = [&](std::uint64_t count) {
        return static_cast<double>(count) / passed.count();
      };
      const double inferences = rate(status.inferences - then_.inferences);
      const double bytes = rate(status.written_bytes - then_.written_bytes);
      inference_rate_ = fmt::format(" ({:.0f}/s)", inferences);
      byte_rate_ = fmt::format(" ({}/s)", FormatBytes(static_cast<std::uint64_t>(bytes)));
      since_ = RecorderClock::now();
      then_ = status;
    }
    if (status.applications == 0) {
      line_.Show("waiting for an application");
      return;
    }
    line_.Show(fmt::format("{}{}   {}{}   {} connected",
                           FormatCount(status.inferences, "inference"), inference_rate_,
                           FormatBytes(status.written_bytes), byte_rate_, status.connected));
  }

 private:
  StatusLine line_;
  RecorderClock::time_point since_ = RecorderClock::now();
  CollectorStatus then_;
  std::string inference_rate_;
  std::string byte_rate_;
};

// Leaves the socket to a process that only holds it, and that ends when the application does.
void KeepSocketOpen(int socket) {
  fcntl(socket, F_SETFL, 0);  // Makes it block.
  try {
    StartDetached({"cat"}, {.input = socket});
  } catch (const Error& error) {
    LogWarning(fmt::format("an application may abort as its socket closes: {}", error.what()));
  }
}

class Recorder {
 public:
  Recorder(const RecordingPlan& plan, CaptureFiles& files)
      : plan_(plan), collector_(plan.collector, [&files](const Application& application) {
          return files.Open(application);
        }) {}

  RecordingOutcome Run() {
    if (plan_.command.empty()) {
      LogNote(fmt::format("listening on @{}. Start your application, and press Ctrl-C to finish",
                          plan_.collector.socket));
    } else {
      command_.emplace(plan_.command, plan_.child);
    }
    const std::optional<StopRequest> request = Follow();
    const std::optional<ChildEnd> own_end = request || !command_ ? std::nullopt : command_->Poll();

    // What the command sends as it shuts down on request belongs to the recording. When the
    // choice is ours the recording ends first, between two inferences.
    if (request) StopCommand(*request);
    collector_.Finish(KeepSocketOpen);
    StopCommand({});
    PassOnWarnings();
    return {.status = collector_.Status(), .interrupted = request.has_value(), .command = own_end};
  }

 private:
  // Until the command ends, the time is up, a write fails, or we are asked to stop.
  std::optional<StopRequest> Follow() {
    const RecorderClock::time_point start = RecorderClock::now();
    while (!(command_ && command_->Poll()) && !collector_.Status().failure &&
           !(plan_.duration && RecorderClock::now() - start >= *plan_.duration)) {
      if (const std::optional<StopRequest> request = Tick()) return request;
    }
    // Ctrl-C may have ended the command before we heard of it.
    return signals_.Wait(std::chrono::milliseconds(0));
  }

  void StopCommand(const StopRequest& request) {
    if (!command_) return;
    if (!request.from_terminal) command_->Signal(request.signal);
    if (request.signal != SIGTERM && !AwaitCommand()) command_->Signal(SIGTERM);
    if (AwaitCommand()) return;
    LogWarning(plan_.command.front() + " did not end when asked, and is being killed");
    command_->Signal(SIGKILL);
    command_->Wait();
  }

  // Returns whether it ended. A further Ctrl-C cuts the wait short, but an echo of the first does
  // not: timeout(1) signals a process and then its group.
  bool AwaitCommand() {
    constexpr std::chrono::seconds kGrace(5);
    constexpr std::chrono::milliseconds kEcho(300);
    const RecorderClock::time_point start = RecorderClock::now();
    while (!command_->Poll()) {
      const bool impatient = Tick().has_value();
      if (RecorderClock::now() - start >= (impatient ? kEcho : kGrace)) return false;
    }
    return true;
  }

  std::optional<StopRequest> Tick() {
    PassOnWarnings();
    line_.Show(collector_.Status());
    return signals_.Wait(std::chrono::milliseconds(50));
  }

  void PassOnWarnings() {
    for (const std::string& warning : collector_.TakeWarnings()) LogWarning(warning);
  }

  const RecordingPlan& plan_;
  HeldSignals signals_;  // Before the collector, whose threads inherit what it blocks.
  Collector collector_;
  std::optional<ChildProcess> command_;
  RecordingLine line_;
};

}  // namespace

RecordingOutcome Record(const RecordingPlan& plan, CaptureFiles& files) {
  return Recorder(plan, files).Run();
}

}  // namespace inferlap::cli
