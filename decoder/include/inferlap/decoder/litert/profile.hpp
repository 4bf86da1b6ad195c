// The operator profile of LiteRT's and TensorFlow Lite's benchmark_model: a log, a CSV file or a
// protocol buffer. Times are in nanoseconds.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "inferlap/decoder/limits.hpp"
#include "inferlap/decoder/table_reader.hpp"

namespace inferlap::litert {

struct Row {
  std::uint64_t offset = 0;
  std::string type;
  std::string name;
  // The number of calls in one inference, rounded down. From LiteRT 2.1.2 on it is the number in
  // all inferences.
  std::uint64_t times_called = 0;
  tables::Statistics call;  // The times of one call. A printed table gives only a rounded mean.
  // Its part of its block's time, from 0 to 1. Only a printed table or a CSV file gives it.
  std::optional<double> share;
  // Its time in all inferences. It is given only where there is no share.
  std::optional<double> total;
  std::optional<std::uint64_t> run_order;
};

enum class BlockKind : std::uint8_t { kPrimaryGraph, kSubgraph, kDelegateInternal };

// The "Run Order" table of one graph.
struct Block {
  std::uint64_t offset = 0;
  BlockKind kind = BlockKind::kPrimaryGraph;
  std::uint64_t index = 0;
  std::string name;
  std::vector<Row> rows;
  // Statistics of the sum of the rows, over the inferences in which the graph ran.
  tables::Statistics timings;
  // From LiteRT 2.1.2 on, the line of timings gives only this: the sum of the rows in all runs.
  std::optional<double> total;
};

// What the log says that a delegate left to the CPU.
struct Refused {
  std::uint64_t offset = 0;
  std::string delegate;
  std::string type;  // Empty for the whole model.
  std::string reason;
};

struct Benchmark {
  tables::RunFacts facts;
  std::optional<std::uint64_t> warmup_runs;
  std::string delegate;         // The delegates that the log names, such as "GPU or XNNPACK".
  bool has_runs_title = false;  // Under that title, the tables leave out the warm-up.
  std::vector<Refused> refusals;
  std::vector<Block> initialisation;
  std::vector<Block> runs;
  std::vector<Row> delegate_statistics;  // One row for each type of kernel.
};

struct Profile : tables::Records {
  std::vector<Benchmark> benchmarks;
};

std::unique_ptr<tables::Reader> NewLogReader(Profile& profile, const Limits& limits);
std::unique_ptr<tables::Reader> NewProtoReader(Profile& profile, const Limits& limits);

// The message has no magic number, so this looks for a whole row in the first bytes.
bool BeginsLikeProto(Bytes head);

}  // namespace inferlap::litert
