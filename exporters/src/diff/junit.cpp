// A comparison as JUnit XML: a suite per network, with a test for each layer and budget.
#include <fmt/format.h>

#include <array>
#include <ostream>

#include "diff/rows.hpp"
#include "diff/wording.hpp"
#include "diff/writers.hpp"
#include "inferlap/model/units.hpp"
#include "text/escape.hpp"

namespace inferlap::diff {
namespace {

enum class Outcome : std::uint8_t { kPassed, kFailure, kError, kSkipped };

struct TestCase {
  std::string name;
  Outcome outcome = Outcome::kPassed;
  std::string message;
  double nanoseconds = 0;
};

struct Suite {
  std::string name;
  std::vector<TestCase> tests;
};

TestCase TestOf(const Row& row) {
  const Difference& time = *row.time;
  TestCase test{.name = row.name, .message = VerdictWords(row), .nanoseconds = time.after.median};
  if (const std::string change = DescribeChange(time); !change.empty())
    test.message += ": " + change;
  if (time.change) test.message += "; threshold " + FormatPercent(time.threshold);
  if (const std::string remark = Remark(row); !remark.empty()) test.message += "; " + remark;
  if (time.fails) {
    test.outcome = Outcome::kFailure;
  } else if (time.verdict == ChangeVerdict::kUnclear) {
    test.outcome = Outcome::kSkipped;
  }
  return test;
}

TestCase TestOf(const Comparison& comparison, const BudgetCheck& check) {
  constexpr std::array kOutcomes = {Outcome::kPassed, Outcome::kFailure, Outcome::kSkipped};
  return {fmt::format("{} budget of {}", NameOf(check.statistic), BudgetSubject(comparison, check)),
          kOutcomes.at(static_cast<std::size_t>(check.verdict)),
          fmt::format("{}, with a budget of {}",
                      check.measured ? FormatDuration(*check.measured) : "not measured",
                      FormatDuration(check.limit))};
}

// What could not be judged is an error, so that no dashboard shows it as green.
Suite InputsSuite(const Comparison& comparison) {
  TestCase test{.name = "can be judged",
                .outcome = comparison.obstacles.empty() ? Outcome::kPassed : Outcome::kError};
  for (const auto* messages : {&comparison.obstacles, &comparison.notes}) {
    for (const GateMessage& message : *messages) test.message += message.message + " ";
  }
  test.message += DescribeInputs(comparison) + ".";
  return {"inputs", {std::move(test)}};
}

// Networks go by position, since dashboards follow a test by its name and ids differ between runs.
std::vector<Suite> SuitesOf(const Comparison& comparison) {
  std::vector<Suite> suites;
  for (const NetworkComparison& network : comparison.networks) {
    Suite suite{fmt::format("network-{}", suites.size() + 1), {}};
    for (const Row& row : InferenceRows(network, true)) {
      if (!comparison.base_runs.empty()) suite.tests.push_back(TestOf(row));
    }
    for (const LayerComparison& layer : network.layers) {
      if (!comparison.base_runs.empty() || layer.time.fails)
        suite.tests.push_back(TestOf(RowOf(layer)));
    }
    suites.push_back(std::move(suite));
  }
  for (const BudgetCheck& check : comparison.budgets) {
    suites[check.network].tests.push_back(TestOf(comparison, check));
  }
  suites.push_back(InputsSuite(comparison));
  return suites;
}

std::string CountAttributes(std::span<const Suite> suites) {
  std::size_t total = 0;
  std::array<std::size_t, 4> counts{};
  for (const Suite& suite : suites) {
    total += suite.tests.size();
    for (const TestCase& test : suite.tests) ++counts.at(static_cast<std::size_t>(test.outcome));
  }
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", total, counts[1],
                     counts[2], counts[3]);
}

void WriteTest(const Suite& suite, const TestCase& test, std::ostream& out) {
  constexpr std::array<std::string_view, 4> kElements = {"system-out", "failure", "error",
                                                         "skipped"};
  const std::string message = XmlText(test.message);
  out << fmt::format(R"(    <testcase classname="inferlap.{}" name="{}" time="{:.6f}">)",
                     suite.name, XmlText(test.name), test.nanoseconds * 1e-9)
      << fmt::format(
             "<{0}{1}>{2}</{0}></testcase>\n", kElements.at(static_cast<std::size_t>(test.outcome)),
             test.outcome == Outcome::kPassed ? "" : " message=\"" + message + "\"", message);
}

}  // namespace

void WriteJunit(const Comparison& comparison, const DiffStyle& /*style*/, std::ostream& out) {
  const std::vector<Suite> suites = SuitesOf(comparison);
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      << fmt::format("<testsuites name=\"inferlap\" {}>\n", CountAttributes(suites));
  for (const Suite& suite : suites) {
    out << fmt::format("  <testsuite name=\"{}\" {}>\n", suite.name, CountAttributes({&suite, 1}));
    for (const TestCase& test : suite.tests) WriteTest(suite, test, out);
    out << "  </testsuite>\n";
  }
  out << "</testsuites>\n";
}

}  // namespace inferlap::diff
