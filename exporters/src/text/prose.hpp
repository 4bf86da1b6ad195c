// The few kinds of block in a text for people, each drawn for a terminal or as Markdown.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "text/escape.hpp"
#include "text/rows.hpp"
#include "text/text_table.hpp"

namespace inferlap {

class Prose {
 public:
  static Prose ForTerminal(std::ostream& out, const Terminal& terminal) { return {out, terminal}; }
  static Prose ForMarkdown(std::ostream& out) { return {out, std::nullopt}; }

  [[nodiscard]] bool IsMarkdown() const { return !terminal_; }

  void Heading(std::string_view title, const std::vector<std::string>& facts) {
    Gap();
    if (!terminal_) {
      out_ << fmt::format("### {}\n\n{}\n\n", MarkdownText(title),
                          MarkdownText(fmt::format("{}", fmt::join(facts, ", "))));
      return;
    }
    out_ << Paint(Printable(title), Ink::kBold, *terminal_) << Spaced(facts);
  }

  // A labelled line of figures under a heading.
  void Figures(std::string_view label, const std::vector<std::string>& figures) {
    if (figures.empty()) return;
    if (!terminal_) {
      out_ << fmt::format("- {}: {}\n", label,
                          MarkdownText(fmt::format("{}", fmt::join(figures, ", "))));
      return;
    }
    out_ << Paint(fmt::format("{:10}", label), Ink::kDim, *terminal_) << Spaced(figures);
  }

  void Table(const TextTable& table) {
    const std::string text = terminal_ ? table.ForTerminal(*terminal_) : table.ForMarkdown();
    if (!text.empty()) Gap() << text;
  }

  // Belongs to the table before it.
  void Footnote(std::string_view text) {
    if (terminal_) {
      out_ << Wrap("  ", text, *terminal_);
    } else {
      Gap() << MarkdownText(text) << '\n';
    }
  }

  void NoteHiddenRows(std::size_t count) {
    if (count > 0) Footnote(HiddenRowsNote(fmt::format("{} more", count)));
  }

  void Remark(std::string_view code, std::string_view message, std::string_view advice) {
    if (!terminal_) {
      Gap() << fmt::format("> `{}` {} {}\n", code, MarkdownText(message), MarkdownText(advice));
      return;
    }
    Gap() << Paint("!", Ink::kYellow, *terminal_) << Wrap("  ", message, *terminal_).substr(1)
          << Wrap("  ", fmt::format("{} [{}]", advice, code), *terminal_);
  }

 private:
  Prose(std::ostream& out, std::optional<Terminal> terminal) : out_(out), terminal_(terminal) {}

  std::ostream& Gap() { return out_ << (std::exchange(begun_, true) ? "\n" : ""); }

  static std::string Spaced(const std::vector<std::string>& parts) {
    std::string line;
    for (const std::string& part : parts) line += "   " + Printable(part);
    return line += '\n';
  }

  std::ostream& out_;
  std::optional<Terminal> terminal_;
  bool begun_ = false;
};

}  // namespace inferlap
