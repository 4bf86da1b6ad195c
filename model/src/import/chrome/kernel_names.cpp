#include "import/chrome/kernel_names.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string_view>

#include "import/name_parts.hpp"

namespace inferlap::chrome {
namespace {

std::string Demangled(const std::string& name) {
  // The demangler recurses, and real names are shorter.
  if (!name.starts_with("_Z") || name.size() > 1024) return name;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : name;
}

// Takes "a::b::c" from the start of `text`, and gives "c".
std::string_view TakeLastPart(std::string_view& text) {
  const std::string_view qualified = text.substr(0, text.find_first_of("<>(){}, "));
  text.remove_prefix(qualified.size());
  return qualified.substr(qualified.rfind(':') + 1);
}

// The first template argument that names an operation, and not a type of data or a mere wrapper.
std::string_view OperationIn(std::string_view arguments) {
  for (std::size_t depth = 0; !arguments.empty(); arguments.remove_prefix(1)) {
    const bool is_standard = arguments.starts_with("std::") || arguments.starts_with("c10::");
    const std::size_t size = arguments.size();
    const std::string_view part = TakeLastPart(arguments);
    const bool is_qualified = part.size() < size - arguments.size();
    const bool wraps = part.starts_with("gpu_kernel") || part.ends_with("naryFunctor") ||
                       part.starts_with("TensorList");
    const bool names_work = Mentions(part, "Functor") || Mentions(part, "kernel") ||
                            part.starts_with("launch_") || part.ends_with("Ops");
    if ((is_qualified && !is_standard && !wraps && names_work) || part.starts_with("cutlass_")) {
      return part;
    }
    if (arguments.starts_with('<')) ++depth;
    if (arguments.empty() || (arguments.starts_with('>') && --depth == 0)) break;
  }
  return {};
}

}  // namespace

std::string ShortKernelName(const std::string& name) {
  std::string whole = Demangled(name);
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = whole.find(kAnonymous, at)) != std::string::npos;) {
    whole.erase(at, kAnonymous.size());
  }
  std::string_view rest = whole;
  if (rest.starts_with("void ")) rest.remove_prefix(5);
  std::string function(TakeLastPart(rest));
  if (rest.starts_with('(')) return function;
  if (!rest.starts_with('<')) return {};
  const std::string_view operation = OperationIn(rest);
  return operation.empty() ? function : function + '<' + std::string(operation) + '>';
}

}  // namespace inferlap::chrome
