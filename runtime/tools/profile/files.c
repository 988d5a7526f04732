// Gives each rank of an MPI job files of its own. It asks the launcher's variables, so the program needs no MPI.

#define _GNU_SOURCE
#include "files.h"

#include <errno.h>
#include <sys/stat.h>

static int process_rank(void) {
  // A launcher may run inside one task of Slurm's, so that comes last.
  static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID",
                                          "SLURM_PROCID"};
  for (const char *const *variable = variables; variable < (&variables)[1]; variable++) {
    const char *value = getenv(*variable);
    if (value && *value)
      return atoi(value);
  }
  return -1;
}

// `profile.3.json` for `profile.json`. All ranks share what is no plain file, such as `/dev/stdout`.
static char *own_path(const char *path) {
  struct stat status;
  int rank = process_rank();
  if (rank <= 0 || !strncmp(path, "/dev/std", 8) || (!stat(path, &status) && !S_ISREG(status.st_mode)))
    return needed(strdup(path));
  const char *name = basename(path), *dot = strrchr(name, '.');
  int stem = dot && dot != name ? dot - path : (int)strlen(path);
  char *own;
  return needed(asprintf(&own, "%.*s.%d%s", stem, path, rank, path + stem) < 0 ? NULL : own);
}

static void warn_of_output(struct output output) {
  fprintf(stderr, "offload-flang: warning: cannot write the %s to '%s': %s\n", output.contents, output.path,
          strerror(errno));
}

static struct output open_output(const char *variable, const char *contents) {
  const char *path = getenv(variable);
  struct output output = {.contents = contents};
  if (!path || !*path)
    return output;
  output.path = own_path(path);
  output.file = fopen(output.path, "we");
  if (!output.file)
    warn_of_output(output);
  return output;
}

static void close_output(struct output output) {
  bool has_failed = output.file && ferror(output.file);
  if (output.file && (fclose(output.file) || has_failed))
    warn_of_output(output);
  free(output.path);
}

static void write_escaped(FILE *out, const char *text) {
  for (const unsigned char *next = (const unsigned char *)text; *next; next++)
    if (*next < ' ' || *next == '"' || *next == '\\')
      fprintf(out, "\\u%04x", *next);
    else
      fputc(*next, out);
}

static void write_string(FILE *out, const char *key, const char *text) {
  fprintf(out, "\"%s\": \"", key);
  write_escaped(out, text);
  fputs("\", ", out);
}

static const char *short_file(const struct construct *construct) { return basename(construct->file); }
