// The files that the profile writes.
#pragma once

#include "../watch/types.h"

struct output {
  // Null if the variable names no file.
  char *path;
  // Null if it could not be opened, too.
  FILE *file;
  const char *contents;
};

// The number that a launcher of MPI programs has given this process, or -1.
static int process_rank(void);
// Opens this process's file for the variable. Like `close_output`, it warns if it fails.
static struct output open_output(const char *variable, const char *contents);
static void close_output(struct output output);
// Writes the text as it stands between the quotes of JSON.
static void write_escaped(FILE *out, const char *text);
// Writes a key of JSON, its text and a comma.
static void write_string(FILE *out, const char *key, const char *text);
// The name of the construct's file, without its folders.
static const char *short_file(const struct construct *construct);
