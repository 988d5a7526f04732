// The table and the JSON. `docs/profile-and-sanitize.md` describes both.

#include "../../abi.h"
#include "../watch/labels.h"
#include "causes.h"
#include "files.h"
#include "trace.h"

#include <inttypes.h>
#include <locale.h>

enum { FORMAT_VERSION = 1, VARIABLES_IN_TABLE = 3, CAUSES_IN_TABLE = 10 };

struct row {
  const struct construct *construct;
  struct traffic total;
  // Those that have been copied, dearest first.
  const struct variable **variables;
  int variable_count;
};

static int64_t bytes(struct traffic traffic) { return traffic.bytes_to + traffic.bytes_from; }

static int compare_variables(const void *left, const void *right) {
  const struct variable *first = *(struct variable *const *)left, *second = *(struct variable *const *)right;
  int64_t difference = bytes(second->traffic) - bytes(first->traffic);
  return difference ? (difference > 0) - (difference < 0) : strcmp(first->name, second->name);
}

static int compare_rows(const void *left, const void *right) {
  double first = ((const struct row *)left)->construct->seconds,
         second = ((const struct row *)right)->construct->seconds;
  return (first < second) - (first > second);
}

static void add(struct traffic *sum, struct traffic more) {
  *sum = (struct traffic){sum->copies + more.copies, sum->bytes_to + more.bytes_to, sum->bytes_from + more.bytes_from};
}

static struct row row_of(const struct construct *construct) {
  struct row row = {.construct = construct};
  for (const struct variable *variable = construct->variables; variable; variable = variable->next) {
    if (!variable->traffic.copies)
      continue;
    add(&row.total, variable->traffic);
    row.variables = needed(realloc(row.variables, (row.variable_count + 1) * sizeof *row.variables));
    row.variables[row.variable_count++] = variable;
  }
  if (row.variables)
    qsort(row.variables, row.variable_count, sizeof *row.variables, compare_variables);
  return row;
}

struct amount {
  char text[24];
};

static struct amount amount(int64_t count) {
  static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
  double figure = count;
  int unit = 0;
  for (; figure >= 999.5; unit++)
    figure /= 1000;
  struct amount shown;
  snprintf(shown.text, sizeof shown.text, "%.3g %s", figure, units[unit]);
  return shown;
}

static void print_figures(FILE *out, double seconds, int64_t launches, struct traffic traffic) {
  fprintf(out, "%10.6f %9" PRId64 " %9" PRId64 " %10s %10s  ", seconds, launches, traffic.copies,
          amount(traffic.bytes_to).text, amount(traffic.bytes_from).text);
}

static void draw_table(FILE *out, const struct row *rows, int count) {
  fputs("\nOffload profile", out);
  if (process_rank() >= 0)
    fprintf(out, " of rank %d", process_rank());
  fprintf(out, "\n%10s %9s %9s %10s %10s  %s\n", "seconds", "launches", "copies", "to device", "to host", "construct");
  struct construct all = {0};
  struct traffic total = {0};
  for (const struct row *row = rows; row < rows + count; row++) {
    const struct construct *construct = row->construct;
    print_figures(out, construct->seconds, construct->launches, row->total);
    if (construct->line)
      fprintf(out, "%s:%d %s", short_file(construct), construct->line, construct->directive);
    else
      fputs("library routines, and code without --offload-profile", out);
    for (int rank = 0; rank < row->variable_count && rank < VARIABLES_IN_TABLE; rank++) {
      const struct variable *variable = row->variables[rank];
      fprintf(out, "%s %s %s", rank ? "," : ":", variable->name, amount(bytes(variable->traffic)).text);
    }
    fputc('\n', out);
    all.seconds += construct->seconds;
    all.launches += construct->launches;
    add(&total, row->total);
  }
  print_figures(out, all.seconds, all.launches, total);
  fputs("in all\n", out);
}

static void draw_causes(FILE *out) {
  if (cause_count)
    fprintf(out, "\n%30s %21s  %s\n", "copies", "to host", "kept data came back for");
  for (const struct cause *cause = causes; cause < causes + cause_count && cause < causes + CAUSES_IN_TABLE; cause++) {
    fprintf(out, "%30" PRId64 " %21s  ", cause->traffic.copies, amount(cause->traffic.bytes_from).text);
    if (*cause->file)
      fprintf(out, "%s:%d %s\n", basename(cause->file), cause->line, cause->what);
    else
      fputs("a launch, or code without --offload-profile\n", out);
  }
}

// In one piece, as the ranks of a job share the stream.
static void print_table(const struct row *rows, int count) {
  char *text;
  size_t size;
  FILE *out = needed(open_memstream(&text, &size));
  draw_table(out, rows, count);
  draw_causes(out);
  fclose(out);
  fwrite(text, 1, size, stderr);
  free(text);
}

static void write_traffic(FILE *out, struct traffic traffic) {
  fprintf(out, "\"copies\": %" PRId64 ", \"bytes_to\": %" PRId64 ", \"bytes_from\": %" PRId64, traffic.copies,
          traffic.bytes_to, traffic.bytes_from);
}

static void write_json(FILE *out, const struct row *rows, int count) {
  fprintf(out, "{\"version\": %d, ", FORMAT_VERSION);
  if (process_rank() >= 0)
    fprintf(out, "\"rank\": %d, ", process_rank());
  fputs("\"constructs\": [", out);
  for (const struct row *row = rows; row < rows + count; row++) {
    const struct construct *construct = row->construct;
    fputs(row == rows ? "\n  {" : ",\n  {", out);
    write_string(out, "file", construct->file);
    fprintf(out, "\"line\": %d, ", construct->line);
    write_string(out, "directive", construct->directive);
    fprintf(out, "\"launches\": %" PRId64 ", ", construct->launches);
    write_traffic(out, row->total);
    fprintf(out, ", \"seconds\": %.9f, \"variables\": [", construct->seconds);
    for (int rank = 0; rank < row->variable_count; rank++) {
      fputs(rank ? ", {" : "{", out);
      write_string(out, "name", row->variables[rank]->name);
      write_traffic(out, row->variables[rank]->traffic);
      fputc('}', out);
    }
    fputs("]}", out);
  }
  fputs("\n], \"causes\": [", out);
  for (const struct cause *cause = causes; cause < causes + cause_count; cause++) {
    fputs(cause == causes ? "\n  {" : ",\n  {", out);
    write_string(out, "file", cause->file);
    fprintf(out, "\"line\": %d, ", cause->line);
    write_string(out, "cause", cause->what);
    fprintf(out, "\"copies\": %" PRId64 ", \"bytes_from\": %" PRId64 "}", cause->traffic.copies,
            cause->traffic.bytes_from);
  }
  fputs("\n]}\n", out);
}

static void report(void) {
  struct row *rows = NULL;
  int count = 0;
  for (const struct construct *construct = constructs; construct; construct = construct->next) {
    struct row row = row_of(construct);
    if (!construct->line && !construct->launches && !row.total.copies)
      continue;
    rows = needed(realloc(rows, (count + 1) * sizeof *rows));
    rows[count++] = row;
  }
  if (rows)
    qsort(rows, count, sizeof *rows, compare_rows);
  sort_causes();
  struct output output = open_output("OFFLOAD_PROFILE", "profile");
  if (!output.path)
    print_table(rows, count);
  else if (output.file)
    write_json(output.file, rows, count);
  close_output(output);
  while (count)
    free(rows[--count].variables);
  free(rows);
}

EXPORTED void count_profiles(int32_t change) {
  static _Atomic int users;
  if (users += change)
    return;
  finish_trace();
  // A program may have chosen a decimal comma.
  locale_t plain = needed(newlocale(LC_ALL_MASK, "C", NULL)), chosen = uselocale(plain);
  pthread_mutex_lock(&labels_lock);
  report();
  pthread_mutex_unlock(&labels_lock);
  uselocale(chosen);
  freelocale(plain);
}

__attribute__((constructor)) static void begin_profile(void) { count_profiles(1); }

__attribute__((destructor)) static void end_profile(void) { count_profiles(-1); }
