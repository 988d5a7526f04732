// The intrinsics that rearrange elements, whatever their type.
#pragma once

#include "assign.h"
#include "reduce.h"

// Fills a result from what `source` gives for the number of each of its elements.
template <typename Choose> INLINE void fill(Descriptor &result, Choose choose) {
  for (int64_t number = 0, count = size(result); number < count; number++)
    copy_element(result, result.base + number * result.element_size, choose(number));
}

SHARED void transpose(Descriptor &result, const Descriptor &matrix, const char *, int) {
  take_dynamic_type(result, matrix);
  set_dimension(result, 0, 1, extent(matrix, 1));
  set_dimension(result, 1, 1, extent(matrix, 0));
  place_temporary(result);
  int64_t length = extent(matrix, 1);
  fill(result, [&](int64_t number) { return line(matrix, 1, number / length)[number % length]; });
}

SHARED void spread(Descriptor &result, const Descriptor &array, int dim, int64_t copies, const char *file,
                   int source_line) {
  int along = axis_of(result, dim, {file, source_line});
  take_dynamic_type(result, array);
  for (int axis = 0; axis < result.rank; axis++)
    set_dimension(result, axis, 1, axis == along ? copies : extent(array, axis - (axis > along)));
  place_temporary(result);
  for (int64_t number = 0, count = size(array); number < count; number++) {
    Line written = line(result, along, number);
    for (int64_t index = 0; index < copies; index++)
      copy_element(result, written[index], element(array, number));
  }
}

SHARED void reshape(Descriptor &result, const Descriptor &array, const Descriptor &shape, const Descriptor *pad,
                    const Descriptor *order, const char *file, int line) {
  Source source{file, line};
  take_dynamic_type(result, array);
  uint32_t ordered = 0;
  for (int axis = 0; axis < result.rank; axis++) {
    source.require(integer_at(shape, axis) >= 0, "the shape of reshape has a negative extent");
    set_dimension(result, axis, 1, integer_at(shape, axis));
    ordered |= 1u << (order ? axis_of(result, integer_at(*order, axis), source) : axis);
  }
  source.require(ordered == (1u << result.rank) - 1, "the order of reshape repeats a dimension");
  int64_t count = size(result), given = size(array), padding = pad ? size(*pad) : 0;
  source.require(count <= given || padding > 0, "reshape has too few elements, and no pad");
  place_temporary(result);
  for (int64_t number = 0; number < count; number++) {
    char *written = result.base + (order ? 0 : number * result.element_size);
    for (int64_t turn = 0, rest = number; order && turn < result.rank; turn++) {
      const dimension &own = result.dimensions[integer_at(*order, turn) - 1];
      written += rest % own.extent * own.stride;
      rest /= own.extent;
    }
    copy_element(result, written,
                 !pad || number < given ? element(array, number) : element(*pad, (number - given) % padding));
  }
}

// `shift_of` gives the shift of each line. `beyond` fills an element whose original is past an end of its line.
template <typename Shift, typename Beyond>
INLINE void shift_lines(Descriptor &result, const Descriptor &array, int along, Shift shift_of, Beyond beyond) {
  take_dynamic_type(result, array);
  place_like(result, array);
  int64_t length = extent(array, along), lines = length ? line_count(array, along) : 0;
  for (int64_t number = 0; number < lines; number++) {
    Line written = line(result, along, number), read = line(array, along, number);
    int64_t shift = shift_of(number, length);
    for (int64_t index = 0; index < length; index++) {
      if (int64_t original = index + shift; original >= 0 && original < length)
        copy_element(result, written[index], read[original]);
      else
        beyond(written[index], read, original < 0 ? original + length : original - length, number);
    }
  }
}

template <typename Shift> INLINE void rotate(Descriptor &result, const Descriptor &array, int along, Shift shift_of) {
  shift_lines(
      result, array, along, [&](int64_t number, int64_t length) { return shift_of(number) % length; },
      [&](char *written, Line read, int64_t wrapped, int64_t) { copy_element(result, written, read[wrapped]); });
}

template <typename Shift>
INLINE void shift_off(Descriptor &result, const Descriptor &array, int along, const Descriptor *boundary,
                      Shift shift_of) {
  auto pad = [&](char *written, Line, int64_t, int64_t number) {
    if (boundary)
      return copy_element(result, written, element(*boundary, number));
    if (int kind = character_kind(result))
      return fill_blanks(written, result.element_size, kind);
    for (int64_t byte = 0; byte < result.element_size; byte++)
      written[byte] = 0;
  };
  shift_lines(
      result, array, along,
      [&](int64_t number, int64_t length) { return greater(lesser(shift_of(number), length), -length); }, pad);
}

SHARED void cshift_vector(Descriptor &result, const Descriptor &array, int64_t shift, const char *, int) {
  rotate(result, array, 0, [=](int64_t) { return shift; });
}

SHARED void cshift(Descriptor &result, const Descriptor &array, const Descriptor &shifts, int dim, const char *file,
                   int line) {
  rotate(result, array, axis_of(array, dim, {file, line}), [&](int64_t number) { return integer_at(shifts, number); });
}

SHARED void eoshift_vector(Descriptor &result, const Descriptor &array, int64_t shift, const Descriptor *boundary,
                           const char *, int) {
  shift_off(result, array, 0, boundary, [=](int64_t) { return shift; });
}

SHARED void eoshift(Descriptor &result, const Descriptor &array, const Descriptor &shifts, const Descriptor *boundary,
                    int dim, const char *file, int line) {
  shift_off(result, array, axis_of(array, dim, {file, line}), boundary,
            [&](int64_t number) { return integer_at(shifts, number); });
}

SHARED void pack(Descriptor &result, const Descriptor &array, const Descriptor &mask, const Descriptor *vector,
                 const char *file, int line) {
  Source source{file, line};
  require_conforming(array, &mask, source);
  int64_t selected = mask.rank ? count_true(mask) : integer_at(mask, 0) ? size(array) : 0, next = 0;
  source.require(!vector || size(*vector) >= selected, "the vector of pack is too short");
  take_dynamic_type(result, array);
  place_vector(result, vector ? size(*vector) : selected);
  fill(result, [&](int64_t number) {
    if (vector && number >= selected)
      return element(*vector, number);
    while (!integer_at(mask, next))
      next++;
    return element(array, next++);
  });
}

SHARED void unpack(Descriptor &result, const Descriptor &vector, const Descriptor &mask, const Descriptor &field,
                   const char *file, int line) {
  Source{file, line}.require(size(vector) >= count_true(mask), "the vector of unpack is too short");
  take_dynamic_type(result, field);
  place_like(result, mask);
  int64_t next = 0;
  fill(result,
       [&](int64_t number) { return integer_at(mask, number) ? element(vector, next++) : element(field, number); });
}

// Structures in a result own their allocatable components.
INLINE_ENTRY(void, Transpose)(Descriptor &result, const Descriptor &matrix, const char *file, int line) {
  bool has_structures = matrix.type == STRUCTURE;
  transpose(result, matrix, file, line);
  if (has_structures)
    deepen(result);
}

INLINE_ENTRY(void, Spread)(Descriptor &result, const Descriptor &array, int dim, int64_t copies, const char *file,
                           int source_line) {
  bool has_structures = array.type == STRUCTURE;
  spread(result, array, dim, copies, file, source_line);
  if (has_structures)
    deepen(result);
}

INLINE_ENTRY(void, Reshape)(Descriptor &result, const Descriptor &array, const Descriptor &shape, const Descriptor *pad,
                            const Descriptor *order, const char *file, int line) {
  bool has_structures = array.type == STRUCTURE;
  reshape(result, array, shape, pad, order, file, line);
  if (has_structures)
    deepen(result);
}

INLINE_ENTRY(void, CshiftVector)(Descriptor &result, const Descriptor &array, int64_t shift, const char *file,
                                 int line) {
  bool has_structures = array.type == STRUCTURE;
  cshift_vector(result, array, shift, file, line);
  if (has_structures)
    deepen(result);
}

INLINE_ENTRY(void, Cshift)(Descriptor &result, const Descriptor &array, const Descriptor &shifts, int dim,
                           const char *file, int line) {
  bool has_structures = array.type == STRUCTURE;
  cshift(result, array, shifts, dim, file, line);
  if (has_structures)
    deepen(result);
}

INLINE_ENTRY(void, EoshiftVector)(Descriptor &result, const Descriptor &array, int64_t shift,
                                  const Descriptor *boundary, const char *file, int line) {
  bool has_structures = array.type == STRUCTURE;
  eoshift_vector(result, array, shift, boundary, file, line);
  if (has_structures)
    deepen(result);
}

INLINE_ENTRY(void, Eoshift)(Descriptor &result, const Descriptor &array, const Descriptor &shifts,
                            const Descriptor *boundary, int dim, const char *file, int line) {
  bool has_structures = array.type == STRUCTURE;
  eoshift(result, array, shifts, boundary, dim, file, line);
  if (has_structures)
    deepen(result);
}

INLINE_ENTRY(void, Pack)(Descriptor &result, const Descriptor &array, const Descriptor &mask, const Descriptor *vector,
                         const char *file, int line) {
  bool has_structures = array.type == STRUCTURE;
  pack(result, array, mask, vector, file, line);
  if (has_structures)
    deepen(result);
}

INLINE_ENTRY(void, Unpack)(Descriptor &result, const Descriptor &vector, const Descriptor &mask,
                           const Descriptor &field, const char *file, int line) {
  bool has_structures = vector.type == STRUCTURE;
  unpack(result, vector, mask, field, file, line);
  if (has_structures)
    deepen(result);
}

// What is left of the result after the source's bytes is not defined.
INLINE void transfer_bytes(Descriptor &result, const Descriptor &array) {
  int64_t room = byte_size(result);
  for (int64_t number = 0, done = 0, count = size(array); number < count && done < room; number++) {
    copy_bytes(result.base + done, element(array, number), lesser(array.element_size, room - done));
    done += array.element_size;
  }
}

ENTRY(void, TransferSize)(Descriptor &result, const Descriptor &array, const Descriptor &mold, const char *, int,
                          int64_t count) {
  take_dynamic_type(result, mold);
  place_vector(result, count);
  transfer_bytes(result, array);
}

ENTRY(void, Transfer)(Descriptor &result, const Descriptor &array, const Descriptor &mold, const char *, int) {
  take_dynamic_type(result, mold);
  if (int64_t bytes = mold.element_size; mold.rank > 0)
    set_dimension(result, 0, 1, bytes ? (byte_size(array) + bytes - 1) / bytes : 0);
  place_temporary(result);
  transfer_bytes(result, array);
}
