// `print`, `write`, `flush` and `stop`. A thread only sends each statement's values to the host, which runs it.
//
// `omp-gpu-output` gives these names to the calls of a statement that needs nothing else. The calls of any other keep
// theirs, as no runtime can finish what another has begun.
#pragma once

#include "reals.h"

#define OUTPUT(Result, name) extern "C" Result offload_opt_gpu_io##name

// flang takes this for a pointer.
using Statement = void *;

INLINE void send(Statement statement, item_kind kind, const void *bytes, int64_t size, uint8_t type = 0) {
  gpu_send(uintptr_t(statement), kind, type, bytes, size);
}

SHARED Statement begin(item_kind kind, statement_start start, const char *file) {
  Statement statement = Statement(uintptr_t(gpu_new_statement()));
  send(statement, kind, &start, sizeof start);
  int64_t length = 0;
  while (file && file[length])
    length++;
  send(statement, ITEM_FILE, file, length);
  return statement;
}

OUTPUT(Statement, BeginExternalListOutput)(int unit, const char *file, int line) {
  return begin(ITEM_LIST_OUTPUT, {line, unit, false, false, false}, file);
}

// The format may be an array of strings.
OUTPUT(Statement, BeginExternalFormattedOutput)(const char *format, int64_t length, const Descriptor *parts, int unit,
                                                const char *file, int line) {
  Statement statement = begin(ITEM_FORMATTED_OUTPUT, {line, unit, false, false, true}, file);
  send(statement, ITEM_TEXT, format, parts ? 0 : length);
  for (int64_t number = 0; parts && number < size(*parts); number++)
    send(statement, ITEM_CONTINUED, element(*parts, number), parts->element_size);
  return statement;
}

OUTPUT(Statement, BeginFlush)(int unit, const char *file, int line) {
  return begin(ITEM_FLUSH, {line, unit, false, false, false}, file);
}

OUTPUT(bool, SetAdvance)(Statement statement, const char *text, int64_t length) {
  return send(statement, ITEM_ADVANCE, text, length), true;
}

OUTPUT(int, EndIoStatement)(Statement statement) { return send(statement, ITEM_END, nullptr, 0), 0; }

// It is not inlined, so that all the values of a kernel share one place on the stack.
template <typename T> SHARED bool send_value(Statement statement, T value, uint8_t type) {
  return send(statement, ITEM_VALUE, &value, sizeof value, type), true;
}

OUTPUT(bool, OutputInteger8)(Statement statement, int8_t value) { return send_value(statement, value, INTEGER_1); }
OUTPUT(bool, OutputInteger16)(Statement statement, int16_t value) { return send_value(statement, value, INTEGER_2); }
OUTPUT(bool, OutputInteger32)(Statement statement, int32_t value) { return send_value(statement, value, INTEGER_4); }
OUTPUT(bool, OutputInteger64)(Statement statement, int64_t value) { return send_value(statement, value, INTEGER_8); }
OUTPUT(bool, OutputReal32)(Statement statement, float value) { return send_value(statement, value, REAL_4); }
OUTPUT(bool, OutputReal64)(Statement statement, double value) { return send_value(statement, value, REAL_8); }
OUTPUT(bool, OutputLogical)(Statement statement, bool value) { return send_value(statement, value, LOGICAL_1); }

OUTPUT(bool, OutputComplex32)(Statement statement, float re, float im) {
  return send_value(statement, Complex(re, im), COMPLEX_4);
}

OUTPUT(bool, OutputComplex64)(Statement statement, double re, double im) {
  return send_value(statement, Complex(re, im), COMPLEX_8);
}

OUTPUT(bool, OutputAscii)(Statement statement, const char *text, int64_t length) {
  return send(statement, ITEM_VALUE, text, length, CHARACTER_1), true;
}

OUTPUT(bool, OutputDescriptor)(Statement statement, const Descriptor &array) {
  for (int64_t number = 0, count = size(array); number < count; number++)
    send(statement, ITEM_VALUE, element(array, number), array.element_size, array.type);
  return true;
}

ENTRY(void, StopStatement)(int code, bool is_error, bool is_quiet) {
  send(begin(ITEM_STOP, {0, code, is_error, is_quiet, false}, nullptr), ITEM_END, nullptr, 0);
  gpu_halt();
}

ENTRY(void, StopStatementText)(const char *text, int64_t length, bool is_error, bool is_quiet) {
  Statement statement = begin(ITEM_STOP, {0, 0, is_error, is_quiet, true}, nullptr);
  send(statement, ITEM_TEXT, text, length);
  send(statement, ITEM_END, nullptr, 0);
  gpu_halt();
}

ENTRY(void, Exit)(int code) { _FortranAStopStatement(code, false, true); }
ENTRY(void, Abort)() { gpu_fail("a kernel calls abort", nullptr, 0); }
ENTRY(void, ReportFatalUserError)(const char *message, const char *file, int line) { gpu_fail(message, file, line); }
