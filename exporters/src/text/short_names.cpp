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
// More only where names could not be told apart otherwise.
constexpr int kMaxEllipses = 2;
// A last word that is shorter says nothing on its own.
constexpr std::size_t kShortestEnding = 4;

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
  std::size_t rarest = 0;                 // The least of those.
};

// Counts the names in which each text occurs.
class NameCounts {
 public:
  void Add(std::string_view text, const Name& name) {
    auto& [count, last] = entries_[text];
    if (std::exchange(last, &name) != &name) ++count;
  }
  [[nodiscard]] std::size_t CountOf(std::string_view text) const { return entries_.at(text).first; }

 private:
  std::unordered_map<std::string_view, std::pair<std::size_t, const Name*>> entries_;
};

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

bool IsCommon(std::size_t sharers, std::size_t names) {
  return sharers > std::max<std::size_t>(names / 2, 1);
}

// Whether the step tells little, since most names have it and this one has rarer ones.
bool IsFiller(const Name& name, std::size_t step, std::size_t names) {
  return IsCommon(name.step_sharers[step], names) && name.step_sharers[step] > name.rarest;
}

// Such a step is shown whole or not at all.
void JoinFillers(Name& name, std::size_t names) {
  std::vector<Word> words;
  for (const Word& word : name.words) {
    if (words.empty() || words.back().step != word.step || !IsFiller(name, word.step, names)) {
      words.push_back(word);
    } else {
      words.back().text = {words.back().text.begin(), word.text.end()};
      words.back().gap = word.gap;
    }
  }
  name.words = std::move(words);
}

std::vector<Name> Analyse(std::span<const std::string> texts) {
  std::vector<Name> names;
  for (const std::string& text : texts) names.push_back({text, WordsOf(text)});
  NameCounts words;
  NameCounts steps;
  for (const Name& name : names) {
    for (const Word& word : name.words) words.Add(word.text, name);
    for (const std::string_view step : StepsOf(name)) steps.Add(step, name);
  }
  for (Name& name : names) {
    for (Word& word : name.words) word.sharers = words.CountOf(word.text);
    for (const std::string_view step : StepsOf(name)) {
      name.step_sharers.push_back(steps.CountOf(step));
    }
    if (name.words.empty()) continue;
    name.rarest = std::ranges::min(name.step_sharers);
    JoinFillers(name, names.size());
  }
  return names;
}

struct Candidate {
  std::size_t position = 0;
  bool stands_alone = false;  // Otherwise it only makes sense beside another word.
};

// Its words, the best first: the name's start and end, the rare words of its rarest steps, the rest
// of those steps, and then what most names share.
std::vector<Candidate> ByWorth(const Name& name, std::size_t names) {
  const auto is_common = [&](std::size_t sharers) { return IsCommon(sharers, names); };
  std::vector<Candidate> order;
  order.reserve(name.words.size());
  for (std::size_t i = 0; i < name.words.size(); ++i) order.push_back({i});
  std::ranges::stable_sort(order, {}, [&](const Candidate& candidate) {
    const Word& word = name.words[candidate.position];
    return std::tuple(is_common(word.sharers), name.step_sharers[word.step], word.step,
                      word.sharers);
  });
  std::vector<bool> has_best(name.step_sharers.size());
  for (Candidate& candidate : order) {
    const std::size_t step = name.words[candidate.position].step;
    candidate.stands_alone = !has_best[step] && !IsFiller(name, step, names);
    has_best[step] = true;
  }
  const Word& last = name.words.back();
  if (!is_common(last.sharers) && last.text.size() >= kShortestEnding) {
    order.insert(order.begin() + 1, {name.words.size() - 1, true});
  }
  if (!is_common(name.words.front().sharers)) order.insert(order.begin(), {0, true});
  return order;
}

// Some of a name's words, with an ellipsis for each run of the others.
class Excerpt {
 public:
  explicit Excerpt(const Name& name) : words_(name.words), kept_(words_.size()) {}

  // Keeps that word too, unless the excerpt would then be too wide or too broken.
  bool Add(const Candidate& candidate, std::ptrdiff_t width) {
    const std::size_t position = candidate.position;
    if (kept_[position]) return false;
    const Word& word = words_[position];
    const bool is_last = position + 1 == words_.size();
    const bool joins_left = position == 0 || kept_[position - 1];
    const bool joins_right = is_last || kept_[position + 1];
    const int ellipses = ellipses_ + 1 - int{joins_left} - int{joins_right};
    const std::size_t cells = cells_ + WidthOf(word.text) + (joins_right ? word.gap.size() : 0) +
                              (joins_left && position > 0 ? words_[position - 1].gap.size() : 0);
    const bool fits = static_cast<std::ptrdiff_t>(cells) + ellipses <= width &&
                      ellipses <= std::max(ellipses_, kMaxEllipses);
    const bool has_neighbour = (position > 0 && joins_left) || (!is_last && joins_right);
    if (!word.is_needed && !(fits && (has_neighbour || candidate.stands_alone))) return false;
    kept_[position] = true;
    cells_ = cells;
    ellipses_ = ellipses;
    return true;
  }

  [[nodiscard]] bool IsEmpty() const { return cells_ == 0; }

  [[nodiscard]] std::string Text() const {
    std::string text;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      if (kept_[i]) {
        text += words_[i].text;
        if (i + 1 == words_.size() || kept_[i + 1]) text += words_[i].gap;
      } else if (i == 0 || kept_[i - 1]) {
        text += kEllipsis;
      }
    }
    return text;
  }

 private:
  std::span<const Word> words_;
  std::vector<bool> kept_;
  std::size_t cells_ = 0;  // Without the ellipses.
  int ellipses_ = 1;
};

std::string WithoutMiddle(std::string_view text, std::size_t width) {
  const std::size_t full = WidthOf(text);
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

std::string Shorten(const Name& name, std::size_t names, std::size_t width) {
  if (WidthOf(name.whole) <= width) return std::string(name.whole);
  Excerpt excerpt(name);
  const auto add = [&](const Candidate& candidate) {
    return excerpt.Add(candidate, static_cast<std::ptrdiff_t>(width));
  };
  for (std::size_t i = 0; i < name.words.size(); ++i) {
    if (name.words[i].is_needed) add({i});
  }
  // One word may open the way to a better one beside it, so each search begins with the best.
  const std::vector<Candidate> order = ByWorth(name, names);
  for (std::size_t added = 0; added < width && std::ranges::any_of(order, add);) ++added;
  return WithoutMiddle(excerpt.IsEmpty() ? name.whole : excerpt.Text(), width);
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
  const auto fits = [&](const std::string& name) { return WidthOf(name) <= width; };
  if (std::ranges::all_of(names, fits)) return shortened;

  std::vector<Name> analysed = Analyse(names);
  std::vector<std::size_t> unsettled(names.size());
  std::iota(unsettled.begin(), unsettled.end(), 0);
  std::vector<std::size_t> order = unsettled;
  for (int round = 0; round < kMaxRounds && !unsettled.empty(); ++round) {
    for (const std::size_t i : unsettled) shortened[i] = Shorten(analysed[i], names.size(), width);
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
