// Folded stacks for flame-graph tools: frames with semicolons between, a space, and nanoseconds.
#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats.hpp"
#include "inferlap/exporters/terminal.hpp"
#include "inferlap/model/modules.hpp"
#include "text/buffer.hpp"

namespace inferlap {
namespace {

// The format has no escapes, so what it would misread is replaced.
std::string FoldedFrame(std::string_view name) {
  std::string frame = Printable(name);
  if (frame.empty()) return "_";
  std::ranges::replace(frame, ';', ':');
  // Readers trim frames, and take a last word that is a number for the second count of a diff.
  const std::size_t before_number = frame.find_last_not_of("0123456789.");
  for (const std::size_t at : {std::size_t{0}, before_number}) {
    if (at < frame.size() && frame[at] == ' ') frame[at] = '_';
  }
  return frame;
}

void WriteFoldedNodes(const std::vector<TimeNode>& nodes, const std::string& above, Buffer& out) {
  // Readers merge equal stacks, so a repeated name gets a number.
  std::unordered_map<std::string, std::size_t> uses;
  for (const TimeNode& node : nodes) {
    const std::string name = FoldedFrame(node.name);
    std::string frame = name;
    while (!uses.try_emplace(frame, 1).second) frame = fmt::format("{} #{}", name, ++uses[name]);
    const std::string stack = above + frame;
    if (node.self > 0) out << stack << ' ' << node.self << '\n';
    WriteFoldedNodes(node.parts, stack + ';', out);
  }
}

}  // namespace

void WriteFolded(const Model& model, const ExportOptions& options, std::ostream& out) {
  Buffer buffer(out);
  WriteFoldedNodes(BreakDownTimeByModule(model, options.warmup.value_or(0)), "", buffer);
  buffer.Flush();
}

}  // namespace inferlap
