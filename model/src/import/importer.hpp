// What each input format provides: something that takes its bytes and gives a model.
#pragma once

#include <memory>
#include <string>

#include "inferlap/decoder/bytes.hpp"
#include "inferlap/model/load.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap {

// Any function may throw Error. Its text follows the input's name, as in "holds no inference". The
// text of a LimitError follows the name and a colon.
class Importer {
 public:
  Importer() = default;
  Importer(const Importer&) = delete;
  Importer& operator=(const Importer&) = delete;
  virtual ~Importer() = default;

  virtual void Feed(Bytes chunk) = 0;
  virtual void EndInput() = 0;

  // Whether a profile of this format has been found so far. Several importers may search one log.
  [[nodiscard]] virtual bool Found() const { return true; }
  // Whether it found something less than a profile, such as a log's own timings. That is used only
  // if no importer finds a profile.
  [[nodiscard]] virtual bool FoundScraps() const { return false; }
  // What the input is instead, if it shows signs of this runtime but holds no profile.
  [[nodiscard]] virtual std::string ExplainAbsence() const { return {}; }

  // It is called last, and only if something was found.
  virtual Model Finish() = 0;
};

// An InputFormat's `recognise` for a profile that may stand anywhere in a log.
inline Recognition AnyLog(const Input& input) {
  return input.Kind() == InputKind::kText ? Recognition::kPerhaps : Recognition::kNo;
}

inline Recognition YesIf(bool is_sure) { return is_sure ? Recognition::kYes : Recognition::kNo; }

// An InputFormat's `begin`.
template <typename Kind>
std::unique_ptr<Importer> Begin(const Input& input, const LoadOptions& options) {
  return std::make_unique<Kind>(input, options);
}

}  // namespace inferlap
