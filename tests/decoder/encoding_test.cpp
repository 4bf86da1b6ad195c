#include "inferlap/decoder/encoding.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace inferlap {
namespace {

std::string SavedAsUtf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + std::u16string(text)) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(Encoding, Utf16OfEitherOrderIsDecodedWhereverItIsSplit) {
  for (const bool big_endian : {false, true}) {
    const std::string saved = SavedAsUtf16(u"a µs 層😀z", big_endian);
    for (std::size_t split = 0; split <= saved.size(); ++split) {
      Utf16Decoder decoder;
      std::string text = decoder.Decode(saved.substr(0, split));
      text += decoder.Decode(saved.substr(split));
      EXPECT_EQ(text, "a µs 層😀z") << split;
      EXPECT_EQ(decoder.FirstUndecoded(), std::nullopt);
    }
  }
}

TEST(Encoding, HalfAPairIsReplacedInAProfileAndRefusedInASmallFile) {
  for (const char16_t half : {u'\xD83D', u'\xDE00'}) {
    const std::string saved = SavedAsUtf16(std::u16string{u'a', half, u'b'}, false);
    EXPECT_EQ(Utf16Decoder().Decode(saved), "a\uFFFDb");
    for (const std::size_t size : {5, 6, 8}) {
      EXPECT_THAT([&] { TextAsUtf8(saved.substr(0, size), "a file"); },
                  testing::ThrowsMessage<Error>(testing::StrEq("byte 4 is not UTF-16")));
    }
  }
}

}  // namespace
}  // namespace inferlap
