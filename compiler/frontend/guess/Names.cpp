#include "compiler/frontend/guess/Names.h"

namespace tilescope::frontend::guess {

Name::Name(llvm::StringRef text) : text(text) {
  words.emplace_back();
  char previous = '_';
  for (char letter : text) {
    bool startsWord = letter == '_' || (llvm::isUpper(letter) && llvm::isLower(previous));
    if (startsWord && !words.back().empty())
      words.emplace_back();
    if (letter != '_')
      words.back() += llvm::toLower(letter);
    previous = letter;
  }
}

bool Name::has(llvm::StringRef list) const {
  return llvm::any_of(llvm::split(list, ' '),
                      [&](llvm::StringRef word) { return llvm::is_contained(words, word); });
}

bool Name::suggestsPointer() const {
  return !suggestsStride() &&
         (has("pointer buf buffer tensor") || llvm::StringRef(text).contains_insensitive("ptr"));
}

bool Name::suggestsStride() const {
  return llvm::StringRef(text).contains_insensitive("stride") || is("lda ldb ldc ldd ld") ||
         has("pitch") || (words.size() > 1 && text.starts_with("s_"));
}

bool Name::suggestsSize() const {
  return is("m n k d t l") ||
         has("n num size len length seqlen numel xnumel rnumel count rows cols dim width height "
             "elements features channels classes vocab ctx");
}

bool Name::suggestsFlag() const {
  return words.size() > 1 && llvm::is_contained({"is", "has", "have", "use", "enable", "even",
                                                 "with", "should", "need"},
                                                words.front());
}

bool Name::suggestsBlock() const {
  bool isShortForm = text.size() <= 3 && text.size() > 1 && text[0] == 'B';
  return isShortForm || llvm::StringRef(text).contains_insensitive("block") ||
         has("blk tile chunk");
}

bool Name::suggestsFew() const {
  bool isCapital = llvm::none_of(text, llvm::isLower);
  if (has("dim stride") || (isCapital && suggestsBlock()))
    return false;
  return (isCapital && is("b h z g hq hk hv hkv ng")) ||
         has("batch batches bs bsz heads nheads nh qh kh groups ngroups experts splits topk "
             "layers") ||
         (has("head group split expert") && has("n num count"));
}

bool Name::suggestsShortAxis() const {
  const std::string &last = words.back();
  return has("batch head heads group split") ||
         (last.size() <= 3 && words.size() > 1 && llvm::StringRef("bhz").contains(last.back()));
}

std::optional<double> Name::floatValue() const {
  if (suggestsStride() || suggestsPointer() || suggestsFlag() || has("size num block n dim"))
    return std::nullopt;
  constexpr auto typical = std::to_array<std::pair<const char *, double>>({
      {"eps epsilon tol", 1e-5},
      {"lr", 1e-3},
      {"decay wd smoothing prob dropout rate", 0.1},
      {"beta1 beta2 momentum", 0.9},
      {"scale scaling", 0.125},
      {"softcap cap", 30},
      {"weight mult multiplier", 1},
      {"alpha beta gamma factor temperature threshold slope coef coeff lambda", 0.5},
  });
  for (auto [list, value] : typical)
    if (has(list))
      return value;
  return is("p") ? std::optional(0.1) : std::nullopt;
}

std::optional<int64_t> Name::integerValue() const {
  if (has("ignore") && !has("non"))
    return -100;
  if (has("seed"))
    return 42;
  if (has("split") && !has("n num size"))
    return 1;
  if (has("stages"))
    return 2;
  if (has("warps sms bits"))
    return 4;
  if (has("group") && has("m"))
    return 8;
  if (has("offset start begin first pad padding id idx rank") && !suggestsSize())
    return 0;
  return std::nullopt;
}

} // namespace tilescope::frontend::guess
