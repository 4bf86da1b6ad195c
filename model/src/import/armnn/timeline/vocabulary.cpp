#include "import/armnn/timeline/vocabulary.hpp"

namespace inferlap::timeline {

TextPool NewTextPool() {
  TextPool pool;
  for (const wire::WellKnownLabel& label : wire::kWellKnownLabels) pool.Intern(label.text);
  return pool;
}

bool Vocabulary::Declare(Guid guid, TextId text) {
  if (labels_.Insert(guid, text) != text) return false;
  if (text.index < first_labels_.size() && first_labels_[text.index] == 0) {
    first_labels_[text.index] = guid;
  }
  return true;
}

void Vocabulary::Declare(const EventClass& event_class) {
  if (event_class.name == 0) return;
  const Guid name = classes_.Insert(event_class.guid, event_class.name);
  if (Is(name, Word::kStartOfLife)) start_class_ = event_class.guid;
  if (Is(name, Word::kEndOfLife)) end_class_ = event_class.guid;
}

TextId Vocabulary::LabelText(Guid guid) const {
  if (const TextId text = DeclaredText(guid)) return text;
  for (std::size_t word = 0; word < wire::kWellKnownLabels.size(); ++word) {
    if (wire::kWellKnownLabels[word].guid == guid) return TextId(word);
  }
  return {};
}

TextId Vocabulary::ClassName(Guid guid) const {
  if (const Guid* name = classes_.Find(guid)) return LabelText(*name);
  if (guid == wire::kStartClassGuid) return TextOf(Word::kStartOfLife);
  if (guid == wire::kEndClassGuid) return TextOf(Word::kEndOfLife);
  const Word* guessed = guessed_classes_.Find(guid);
  return guessed != nullptr ? TextOf(*guessed) : TextId();
}

}  // namespace inferlap::timeline
