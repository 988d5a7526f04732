// The intrinsics of strings of the default kind.
#pragma once

#include "arrays.h"

// The shorter string counts as padded with blanks.
inline int compare_strings(const char *left, const char *right, int64_t left_length, int64_t right_length) {
  for (int64_t at = 0; at < left_length || at < right_length; at++) {
    unsigned char one = at < left_length ? left[at] : ' ', other = at < right_length ? right[at] : ' ';
    if (one != other)
      return one < other ? -1 : 1;
  }
  return 0;
}

ENTRY(int, CharacterCompareScalar1)(const char *left, const char *right, int64_t left_length, int64_t right_length) {
  return compare_strings(left, right, left_length, right_length);
}

// The first or last of `count` positions that `matches`, from 1. Otherwise 0.
template <typename Matches> INLINE int64_t position(int64_t count, bool is_back, Matches matches) {
  for (int64_t step = 0; step < count; step++)
    if (int64_t at = is_back ? count - 1 - step : step; matches(at))
      return at + 1;
  return 0;
}

INLINE bool is_among(char character, const char *set, int64_t count) {
  return position(count, false, [&](int64_t at) { return set[at] == character; });
}

ENTRY(int64_t, Index1)(const char *text, int64_t length, const char *part, int64_t count, bool is_back) {
  return position(length - count + 1, is_back,
                  [&](int64_t at) { return compare_strings(text + at, part, count, count) == 0; });
}

ENTRY(int64_t, Scan1)(const char *text, int64_t length, const char *set, int64_t count, bool is_back) {
  return position(length, is_back, [&](int64_t at) { return is_among(text[at], set, count); });
}

ENTRY(int64_t, Verify1)(const char *text, int64_t length, const char *set, int64_t count, bool is_back) {
  return position(length, is_back, [&](int64_t at) { return !is_among(text[at], set, count); });
}

// Of the first or last character that is no blank.
INLINE int64_t position_of_text(const Descriptor &string, bool is_back, Source source) {
  source.require(string.type == CHARACTER_1, "a GPU's kernel can trim and adjust only strings of the default kind");
  return position(string.element_size, is_back, [&](int64_t at) { return string.base[at] != ' '; });
}

INLINE void place_string(Descriptor &result, int64_t bytes) {
  result.element_size = bytes;
  place_temporary(result);
}

ENTRY(void, Trim)(Descriptor &result, const Descriptor &string, const char *file, int line) {
  place_string(result, position_of_text(string, true, {file, line}));
  copy_bytes(result.base, string.base, result.element_size);
}

// flang adjusts the strings of an array one by one.
ENTRY(void, Adjustl)(Descriptor &result, const Descriptor &string, const char *file, int line) {
  int64_t length = string.element_size, blanks = greater<int64_t>(position_of_text(string, false, {file, line}) - 1, 0);
  place_string(result, length);
  copy_bytes(result.base, string.base + blanks, length - blanks);
  fill_blanks(result.base + length - blanks, blanks, 1);
}

ENTRY(void, Adjustr)(Descriptor &result, const Descriptor &string, const char *file, int line) {
  int64_t length = string.element_size, kept = position_of_text(string, true, {file, line});
  place_string(result, length);
  fill_blanks(result.base, length - kept, 1);
  copy_bytes(result.base + length - kept, string.base, kept);
}

ENTRY(void, Repeat)(Descriptor &result, const Descriptor &string, int64_t copies, const char *file, int line) {
  Source{file, line}.require(copies >= 0, "the count of repeat is negative");
  place_string(result, string.element_size * copies);
  for (int64_t copy = 0; copy < copies; copy++)
    copy_bytes(result.base + copy * string.element_size, string.base, string.element_size);
}
