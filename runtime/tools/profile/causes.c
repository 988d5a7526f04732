#include "causes.h"

// A file's name may hold any character, so we read from the right.
static struct cause read_cause(const char *source) {
  char *file = needed(strdup(source + 1)), *what = strrchr(file, '@'), *line = strchr(what, ';');
  what[-1] = *line = '\0';
  return (struct cause){.source = needed(strdup(source)), .file = file, .what = what + 1, .line = atoi(line + 1)};
}

static void charge_cause(const char *source, int64_t bytes) {
  int found = 0;
  while (found < cause_count && strcmp(causes[found].source, source))
    found++;
  if (found == cause_count) {
    causes = needed(realloc(causes, ++cause_count * sizeof *causes));
    causes[found] = read_cause(source);
  }
  causes[found].traffic.copies++;
  causes[found].traffic.bytes_from += bytes;
}

static int compare_causes(const void *left, const void *right) {
  const struct cause *first = left, *second = right;
  int64_t difference = second->traffic.bytes_from - first->traffic.bytes_from;
  return difference ? (difference > 0) - (difference < 0) : strcmp(first->source, second->source);
}

static void sort_causes(void) {
  if (causes)
    qsort(causes, cause_count, sizeof *causes, compare_causes);
}
