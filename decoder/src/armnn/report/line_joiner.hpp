// Puts together the lines of a report that were broken in two or more, as a terminal does at its
// width and logcat every 4,000 bytes.
//
// Parts are joined only if they make just such a line as Arm NN prints. Otherwise each is passed on
// as it came, so that a message which broke into a line still shows as damage.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "armnn/report/event_table.hpp"
#include "armnn/report/json_scanner.hpp"
#include "armnn/report/syntax.hpp"
#include "text/prefix.hpp"

namespace inferlap::report {

// The report that is being read, if any, and what stands before each of its lines.
struct OpenReport {
  std::optional<JsonScanner> json;
  std::optional<EventTable> table;
  LinePrefix prefix;
};

class LineJoiner final : public LineSink {
 public:
  // `open` follows the lines that the sink is given.
  LineJoiner(LineSink& sink, const OpenReport& open) : sink_(sink), open_(open) {}

  std::size_t OnLine(const Line& line) override;
  [[nodiscard]] bool HoldsNothing() const { return held_.empty(); }
  void Finish() { Release(held_.size()); }

 private:
  struct Part {
    std::string text;
    Place place;
  };

  [[nodiscard]] bool MayGoOn(std::string_view line) const;
  [[nodiscard]] bool MayBeLaterPart(std::string_view line) const;
  [[nodiscard]] std::string_view Continuation(std::string_view line) const;
  [[nodiscard]] bool MakesALine(std::string_view first, std::string_view rest) const;
  bool Join(std::string_view line);
  void Release(std::size_t count);

  LineSink& sink_;
  const OpenReport& open_;
  std::vector<Part> held_;
};

}  // namespace inferlap::report
