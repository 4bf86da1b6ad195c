// Completions for bash: a table of what may stand where, and one function that finds the place.
// They do not need the package bash-completion.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <ostream>

#include "commands/manual/writers.hpp"

namespace inferlap::cli {
namespace {

constexpr std::string_view kBashHead = R"sh(# Completions of inferlap, for bash.

# A key is a command, followed by a flag that takes a value, or the number of a positional argument,
# or "rest" for all later ones, or "-" for the flags. A value is a kind of file, and then the choices.
declare -gA _inferlap_offers=(
)sh";

constexpr std::string_view kBashFunction = R"sh()

_inferlap() {
  # Bash splits words at = and : too, so the pieces are joined again.
  local line=${COMP_LINE:0:COMP_POINT} words=() word
  for word in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    if [[ $line == [[:space:]]* || ${#words[@]} == 0 ]]; then words+=(''); fi
    line=${line#"${line%%[![:space:]]*}"}
    words[-1]+=${line:0:${#word}}
    line=${line:${#word}}
  done

  local command=inferlap flag='' position=0 after_dashes=''
  for word in "${words[@]:1:${#words[@]}-2}"; do
    if [[ $flag ]]; then
      flag=''
    elif [[ ! $after_dashes && $word == -- ]]; then
      after_dashes=1
    elif [[ ! $after_dashes && $word == -?* ]]; then
      if [[ ${_inferlap_offers["$command $word"]-} ]]; then flag=$word; fi
    elif [[ ${_inferlap_offers["$command $word -"]-} ]]; then
      command+=" $word"
    else
      position=$((position + 1))
    fi
  done

  local current=${words[-1]} offer prefix=''
  if [[ $flag ]]; then
    offer=${_inferlap_offers["$command $flag"]}
  elif [[ ! $after_dashes && $current == --*=* ]]; then
    offer=${_inferlap_offers["$command ${current%%=*}"]-}
    current=${current#*=}
    prefix=${2%"$current"} # It is empty unless = was taken out of COMP_WORDBREAKS.
  elif [[ ! $after_dashes && $current == -* ]]; then
    offer=${_inferlap_offers["$command -"]}
  else
    offer=${_inferlap_offers["$command $position"]-${_inferlap_offers["$command rest"]-}}
  fi

  local kind=${offer%% *} actions=()
  if [[ $kind == files && $offer == *' '?* ]]; then actions=(-f); fi
  if [[ $kind == programs ]]; then actions=(-c); fi
  mapfile -t COMPREPLY < <(compgen "${actions[@]}" -P "$prefix" -W "${offer#* }" -- "$current")
  case $kind in
    files | programs) compopt -o filenames -o default ;;
    folders) compopt -o dirnames ;;
  esac
}
complete -F _inferlap inferlap
)sh";

void WriteBashOffers(const CommandEntry& command, std::ostream& out) {
  const auto write = [&](std::string_view place, Offer offer,
                         const std::vector<std::string>& choices) {
    constexpr std::array kKinds{"none", "files", "folders", "programs"};
    out << fmt::format("  ['{} {}']='{} {}'\n", command.words, place,
                       kKinds.at(static_cast<std::size_t>(offer)), fmt::join(choices, " "));
  };
  std::vector<std::string> flags;
  for (const OptionEntry& option : command.options) {
    for (const std::string& flag : option.flags) {
      flags.push_back(flag);
      if (!option.value.empty()) write(flag, option.offer, option.choices);
    }
  }
  write("-", Offer::kNothing, flags);

  std::size_t position = 0;
  for (const OptionEntry& argument : command.positionals) {
    write(std::to_string(position++), argument.offer, argument.choices);
    if (argument.repeats) write("rest", Offer::kFiles, {});
  }
  std::vector<std::string> names;
  names.reserve(command.inner.size());
  for (const CommandEntry& inner : command.inner) names.push_back(inner.name);
  if (!names.empty()) write("0", Offer::kNothing, names);
}

}  // namespace

void WriteBashCompletions(const CommandEntry& program, std::ostream& out) {
  out << kBashHead;
  for (const CommandEntry* command : Flatten(program)) WriteBashOffers(*command, out);
  out << kBashFunction;
}

}  // namespace inferlap::cli
