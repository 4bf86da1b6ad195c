// Prints the records of ExecuTorch's profiles for `inferlap dump`.
#include "import/executorch/executorch.hpp"

namespace inferlap::executorch {

void Print(const Dump& dump, RecordWriter& out) {
  for (const Block& block : dump.blocks) {
    out.Begin(block.offset, 0, "block").Field("name", block.name).End();
    for (const ProfileEvent& event : block.events) {
      out.Begin(event.offset, 1, "event").Field("name", event.name);
      out.Field("chain", std::int64_t{event.chain});
      out.Field("instruction", std::int64_t{event.instruction});
      if (event.delegate_number) out.Field("delegate_number", std::int64_t{*event.delegate_number});
      if (!event.delegate_name.empty()) out.Field("delegate_name", event.delegate_name);
      out.Field("start_ticks", event.start).Field("end_ticks", event.end).End();
    }
  }
}

}  // namespace inferlap::executorch
