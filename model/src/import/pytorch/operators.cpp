// Finds the outermost operators, with the modules around them and all that they called.
#include <algorithm>
#include <map>
#include <utility>

#include "import/pytorch/trace.hpp"

namespace inferlap::pytorch {
namespace {

constexpr std::uint32_t kNoRow = LayerId::kNone;
// Modules deeper than this count for the one around them, which bounds the size of a path.
constexpr std::size_t kLongestModulePath = 1024;

struct Surroundings {
  TextId module;
  std::uint32_t outermost = kNoRow;
  std::uint32_t part = kNoRow;
};

class OperatorFinder {
 public:
  explicit OperatorFinder(const Trace& trace) : trace_(trace) {
    for (const DeviceWork& work : trace.device_work) found_.launchers[work.correlation] = kNoRow;
  }

  Operators Run() && {
    for (const Slice& slice : trace_.slices) {
      const Surroundings* const around = nesting_.Around(slice);
      const Surroundings outer = around != nullptr ? *around : Surroundings();
      const SliceKind kind = trace_.KindOf(slice);
      if (kind == SliceKind::kOperator) {
        EnterOperator(slice, outer);
      } else if (kind == SliceKind::kCall) {
        EnterCall(slice, outer);
      } else if (kind == SliceKind::kModule) {
        if (!trace_.ignores_modules) EnterModule(slice, outer);
      } else {
        found_.markers.push_back(slice);
        // An inference that the user points to may lie inside an operator.
        if (kind == SliceKind::kChosen) nesting_.Enter(slice, {outer.module});
      }
    }
    std::erase_if(found_.launchers, [](const auto& entry) { return entry.second == kNoRow; });
    return std::move(found_);
  }

 private:
  std::uint32_t OutermostOf(const Slice& slice, const Surroundings& outer) {
    if (outer.outermost != kNoRow) return outer.outermost;
    found_.outermost.push_back(slice);
    found_.modules.push_back(outer.module);
    found_.call_device.push_back(trace_.KindOf(slice) == SliceKind::kCall);
    return static_cast<std::uint32_t>(found_.outermost.size() - 1);
  }

  void EnterOperator(const Slice& slice, const Surroundings& outer) {
    Surroundings inner{outer.module, OutermostOf(slice, outer)};
    if (!trace_.uses_device) {
      if (outer.part != kNoRow) {
        Nanos& own_time = found_.parts[outer.part].own_time;
        own_time -= std::min(own_time, slice.span.duration);
      }
      inner.part = static_cast<std::uint32_t>(found_.parts.size());
      found_.parts.push_back({inner.outermost, slice.what, slice.span.duration});
    }
    nesting_.Enter(slice, inner);
  }

  void EnterCall(Slice slice, const Surroundings& outer) {
    if (outer.outermost != kNoRow) found_.call_device[outer.outermost] = true;
    const auto launcher = found_.launchers.find(std::exchange(slice.detail, TextId::kNone));
    if (launcher == found_.launchers.end() || launcher->first == 0) return;
    launcher->second = OutermostOf(slice, outer);
    nesting_.Enter(slice, {outer.module, launcher->second});
  }

  void EnterModule(const Slice& slice, Surroundings outer) {
    if (!outer.module) found_.markers.push_back(slice);
    TextId& path = paths_[{outer.module, slice.what}];
    if (!path) {
      std::string text(found_.module_paths[outer.module]);
      if (text.size() < kLongestModulePath) {
        text.append(text.empty() ? "" : "/").append(trace_.NameOf(slice));
      }
      path = found_.module_paths.Intern(text);
    }
    outer.module = path;
    nesting_.Enter(slice, outer);
  }

  const Trace& trace_;
  Operators found_;
  chrome::Nesting<Surroundings> nesting_;
  std::map<std::pair<TextId, std::uint32_t>, TextId> paths_;
};

}  // namespace

Operators FindOperators(const Trace& trace) { return OperatorFinder(trace).Run(); }

}  // namespace inferlap::pytorch
