// A comparison as a pull-request comment: the verdict first, and never too long to be posted.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ostream>

#include "diff/rows.hpp"
#include "diff/wording.hpp"
#include "diff/writers.hpp"
#include "inferlap/model/units.hpp"
#include "text/escape.hpp"

namespace inferlap::diff {
namespace {

// Leaves out whole blocks that would take it past GitHub's 65,536 characters.
class Comment {
 public:
  // Returns whether it fitted.
  bool TryAdd(const std::string& block) {
    constexpr std::size_t kMaxBytes = 60'000;
    if (text_.size() + block.size() > kMaxBytes) return false;
    text_ += (text_.empty() ? "" : "\n") + block;
    return true;
  }
  void Add(const std::string& block) { cut_ = !TryAdd(block) || cut_; }

  void Write(std::ostream& out) const {
    out << text_;
    if (cut_) out << "\nSome of the result did not fit in a comment. `--format json` has it all.\n";
  }

 private:
  std::string text_;
  bool cut_ = false;
};

void AddMessages(const std::vector<GateMessage>& messages, Comment& comment) {
  constexpr std::size_t kListed = 10;
  if (messages.empty()) return;
  std::string list;
  for (std::size_t i = 0; i < std::min(messages.size(), kListed); ++i) {
    list += fmt::format("- {}\n", MarkdownText(messages[i].message));
  }
  if (messages.size() > kListed) list += fmt::format("- … {} more\n", messages.size() - kListed);
  comment.Add(list);
}

void AddNetwork(const Comparison& comparison, const NetworkComparison& network,
                const DiffStyle& style, Comment& comment) {
  if (comparison.networks.size() > 1) {
    comment.Add(fmt::format("#### {}\n", MarkdownText(network.name)));
  }
  const std::vector<std::size_t> shown = LayersToShow(network, style.top);
  comment.Add(LayerTable(comparison, network, shown).ForMarkdown());
  if (shown.size() < network.layers.size()) {
    comment.Add(fmt::format("… and {}.\n",
                            FormatCount(network.layers.size() - shown.size(), "more layer")));
  }
  for (const std::string& sentence : Explanations(network)) {
    comment.Add(MarkdownText(sentence) + "\n");
  }
}

void AddAllLayers(const Comparison& comparison, const NetworkComparison& network,
                  Comment& comment) {
  comment.TryAdd(fmt::format("<details><summary>Every layer</summary>\n\n{}\n\n{}\n</details>\n",
                             MarkdownText(network.name),
                             LayerTable(comparison, network, network.ranking).ForMarkdown()));
}

}  // namespace

void WriteMarkdown(const Comparison& comparison, const DiffStyle& style, std::ostream& out) {
  constexpr std::array<std::string_view, 3> kSigns = {"✅", "❌", "⚠️"};
  Comment comment;
  comment.Add(fmt::format("### {} inferlap: {}\n\n{}.\n",
                          kSigns.at(static_cast<std::size_t>(comparison.verdict)),
                          NameOf(comparison.verdict), DescribeInputs(comparison)));
  AddMessages(comparison.failures, comment);
  AddMessages(comparison.obstacles, comment);
  for (const NetworkComparison& network : comparison.networks) {
    AddNetwork(comparison, network, style, comment);
  }
  if (!comparison.budgets.empty()) comment.Add(BudgetTable(comparison).ForMarkdown());
  AddMessages(comparison.notes, comment);
  for (const NetworkComparison& network : comparison.networks) {
    if (!style.top && LayersToShow(network, {}).size() < network.layers.size()) {
      AddAllLayers(comparison, network, comment);
    }
  }
  comment.Write(out);
}

}  // namespace inferlap::diff
