#include "text/short_names.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "text/utf8.hpp"

namespace inferlap {
namespace short_names {
namespace {

constexpr std::string_view kEllipsis = "…";
constexpr std::string_view kBetweenSteps = "/;:+ <>(),[]{}|";
constexpr std::string_view kBetweenWords = "_.-";
// Each round gives names that still read the same one more word to differ in.
constexpr int kMaxRounds = 6;

// A name is a path of steps, such as "expanded_conv_3", and a step is a row of words.
struct Word {
  std::string_view text;
  std::string_view gap;  // The separators between it and the next word.
  std::size_t step = 0;
  std::size_t sharers = 0;  // How many names have this word.
  bool is_needed = false;   // Without it, two names would read the same.
};

struct Name {
  std::string_view whole;
  std::vector<Word> words;
  std::vector<std::size_t> step_sharers;  // How many names have each step.
};

// Counts the names in which each text occurs.
class Census {
 public:
  void Add(std::string_view text, const Name& name) {
    auto& [count, last] = entries_[text];
    if (std::exchange(last, &name) != &name) ++count;
  }
  [[nodiscard]] std::size_t CountOf(std::string_view text) const { return entries_.at(text).first; }

 private:
  std::unordered_map<std::string_view, std::pair<std::size_t, const Name*>> entries_;
};

std::size_t CellsIn(std::string_view text) {
  std::size_t cells = 0;
  ForEachCharacter(text, [&](char32_t code, std::string_view) { cells += CellsOf(code); });
  return cells;
}

bool IsSeparator(char c) {
  return kBetweenSteps.find(c) != std::string_view::npos ||
         kBetweenWords.find(c) != std::string_view::npos;
}

// "DepthwiseConvolution2d" has the words "Depthwise", "Convolution" and "2d".
bool BeginsWord(unsigned char before, unsigned char c) {
  return std::islower(before) != 0 && (std::isupper(c) != 0 || std::isdigit(c) != 0);
}

std::vector<Word> WordsOf(std::string_view name) {
  std::vector<Word> words;
  for (std::size_t at = 0, step = 0; at < name.size();) {
    std::size_t end = at;
    while (end < name.size() && IsSeparator(name[end])) ++end;
    for (++end; end < name.size(); ++end) {
      if (IsSeparator(name[end]) || BeginsWord(name[end - 1], name[end])) break;
    }
    std::size_t next = end = std::min(end, name.size());
    while (next < name.size() && IsSeparator(name[next])) ++next;
    words.push_back({name.substr(at, end - at), name.substr(end, next - end), step});
    if (words.back().gap.find_first_of(kBetweenSteps) != std::string_view::npos) ++step;
    at = next;
  }
  return words;
}

std::vector<std::string_view> StepsOf(const Name& name) {
  std::vector<std::string_view> steps;
  for (const Word& word : name.words) {
    if (word.step == steps.size()) steps.push_back(word.text);
    steps.back() = {steps.back().begin(), word.text.end()};
  }
  return steps;
}

std::vector<Name> Analyse(std::span<const std::string> texts) {
  std::vector<Name> names;
  for (const std::string& text : texts) names.push_back({text, WordsOf(text)});
  Census words;
  Census steps;
  for (const Name& name : names) {
    for (const Word& word : name.words) words.Add(word.text, name);
    for (const std::string_view step : StepsOf(name)) steps.Add(step, name);
  }
  for (Name& name : names) {
    for (Word& word : name.words) word.sharers = words.CountOf(word.text);
    for (const std::string_view step : StepsOf(name)) {
      name.step_sharers.push_back(steps.CountOf(step));
    }
  }
  return names;
}

// The turn in which each word is left out, from 1. Whole steps go first, the most common first,
// and then single words. Needed words, and the last word of all, have a turn that never comes.
std::vector<std::size_t> TurnsOf(const Name& name, std::size_t never) {
  const std::vector<std::size_t>& sharers = name.step_sharers;
  std::vector<bool> stays(sharers.size());
  stays[std::ranges::min_element(sharers) - sharers.begin()] = true;
  for (const Word& word : name.words) stays[word.step] = stays[word.step] || word.is_needed;

  std::vector<std::size_t> order(name.words.size());
  std::iota(order.begin(), order.end(), 0);
  // Of two that are as common, the later goes: a fused name begins with its own output.
  const auto worth = [&](std::size_t position) {
    const Word& word = name.words[position];
    const bool singly = stays[word.step];
    return std::tuple(word.is_needed, singly, ~(singly ? word.sharers : sharers[word.step]),
                      singly ? ~word.text.size() : ~word.step);
  };
  std::ranges::stable_sort(order, {}, worth);
  std::vector<std::size_t> turns(order.size(), never);
  const Word* last = nullptr;
  std::size_t turn = 0;
  for (const std::size_t position : std::span(order).first(order.size() - 1)) {
    const Word& word = name.words[position];
    if (word.is_needed) break;
    if (stays[word.step] || last == nullptr || last->step != word.step) ++turn;
    turns[position] = turn;
    last = &word;
  }
  return turns;
}

std::string AfterTurn(const Name& name, std::span<const std::size_t> turns, std::size_t turn) {
  std::string text;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    if (turns[i] > turn) {
      text += name.words[i].text;
      if (i + 1 == turns.size() || turns[i + 1] > turn) text += name.words[i].gap;
    } else if (i == 0 || turns[i - 1] > turn) {
      text += kEllipsis;
    }
  }
  return text;
}

std::string WithoutMiddle(std::string_view text, std::size_t width) {
  const std::size_t full = CellsIn(text);
  if (full <= width) return std::string(text);
  const std::size_t head_width = width / 3;
  std::string head;
  std::string tail;
  std::size_t at = 0;
  ForEachCharacter(text, [&](char32_t code, std::string_view bytes) {
    if (at + CellsOf(code) <= head_width) head += bytes;
    if (full - at < width - head_width) tail += bytes;
    at += CellsOf(code);
  });
  return head.append(kEllipsis).append(tail);
}

std::string Shorten(const Name& name, std::size_t width) {
  if (CellsIn(name.whole) <= width) return std::string(name.whole);
  const std::vector<std::size_t> turns = TurnsOf(name, name.words.size() + 1);
  std::vector<std::size_t> candidates(name.words.size());
  std::iota(candidates.begin(), candidates.end(), 1);
  // Leaving out more never makes it wider, since "…" is as narrow as any word.
  const auto fitting = std::ranges::partition_point(
      candidates, [&](std::size_t turn) { return CellsIn(AfterTurn(name, turns, turn)) > width; });
  const std::size_t turn = fitting == candidates.end() ? candidates.back() : *fitting;
  return WithoutMiddle(AfterTurn(name, turns, turn), width);
}

void NeedFirstDifference(Name& a, Name& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a.words, b.words, {}, &Word::text, &Word::text);
  if (in_a != a.words.end()) in_a->is_needed = true;
  if (in_b != b.words.end()) in_b->is_needed = true;
}

}  // namespace
}  // namespace short_names

std::vector<std::string> ShortNames(std::span<const std::string> names, std::size_t width) {
  using namespace short_names;  // NOLINT(google-build-using-namespace)
  std::vector<std::string> shortened(names.begin(), names.end());
  const auto fits = [&](const std::string& name) { return CellsIn(name) <= width; };
  if (std::ranges::all_of(names, fits)) return shortened;

  std::vector<Name> analysed = Analyse(names);
  std::vector<std::size_t> unsettled(names.size());
  std::iota(unsettled.begin(), unsettled.end(), 0);
  std::vector<std::size_t> order = unsettled;
  for (int round = 0; round < kMaxRounds && !unsettled.empty(); ++round) {
    for (const std::size_t i : unsettled) shortened[i] = Shorten(analysed[i], width);
    unsettled.clear();
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::tie(shortened[i], names[i]); });
    for (std::size_t at = 1; at < order.size(); ++at) {
      const auto [a, b] = std::pair(order[at - 1], order[at]);
      if (shortened[a] != shortened[b] || names[a] == names[b]) continue;
      NeedFirstDifference(analysed[a], analysed[b]);
      if (unsettled.empty() || unsettled.back() != a) unsettled.push_back(a);
      unsettled.push_back(b);
    }
  }
  return shortened;
}

}  // namespace inferlap
