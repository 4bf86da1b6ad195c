// What a stream's labels and event classes say.
#pragma once

#include <optional>

#include "import/armnn/timeline/guid_map.hpp"
#include "inferlap/decoder/armnn/wire.hpp"
#include "inferlap/model/text_pool.hpp"

namespace inferlap::timeline {

using wire::Word;

// A pool from NewTextPool begins with the well-known words, so a word is its own text id.
TextPool NewTextPool();
constexpr TextId TextOf(Word word) { return TextId(static_cast<std::size_t>(word)); }

class Vocabulary {
 public:
  // Says whether the GUID now stands for this text. An earlier declaration wins.
  bool Declare(Guid guid, TextId text);
  void Declare(const EventClass& event_class);
  // Gives a name to an event class that has none.
  void Name(Guid event_class, Word word) { guessed_classes_.Insert(event_class, word); }

  [[nodiscard]] TextId DeclaredText(Guid guid) const {
    const TextId* text = labels_.Find(guid);
    return text != nullptr ? *text : TextId();
  }

  // For the labels and classes that 20.02 never declares, these fall back on the usual GUIDs.
  [[nodiscard]] TextId LabelText(Guid guid) const;
  [[nodiscard]] TextId ClassName(Guid guid) const;

  // Quick tests for the records that come by the million. They know only the first GUID declared
  // for each word, so false means "ask the functions above when all has arrived".
  [[nodiscard]] bool Is(Guid guid, Word word) const {
    return guid == first_labels_[static_cast<std::size_t>(word)] && guid != 0;
  }
  [[nodiscard]] bool IsStart(Guid guid) const { return guid == start_class_ && guid != 0; }
  [[nodiscard]] bool IsEnd(Guid guid) const { return guid == end_class_ && guid != 0; }

  [[nodiscard]] std::size_t Bytes() const { return labels_.Bytes() + classes_.Bytes(); }

 private:
  GuidMap<TextId> labels_;
  GuidMap<Guid> classes_;
  GuidMap<Word> guessed_classes_;
  std::array<Guid, wire::kWellKnownLabels.size()> first_labels_{};
  Guid start_class_ = 0;
  Guid end_class_ = 0;
};

}  // namespace inferlap::timeline
