// The mapper of every derived type: it walks an object's components as a table describes them.
//
// A mapper hands libomptarget a list of maps, one call for each. libomptarget counts no reference for the first of
// them, so ours is a dummy. The others then act as a construct's own entries would.

#include "../abi.h"
#include "../openmp.h"
#include "provisional.h"
#include "types.h"

// What an object hands on to its components. Not `present`: one may have been allocated since the entry.
enum { INHERITED = MAP_TO | MAP_FROM | MAP_ALWAYS | MAP_DELETE | MAP_CLOSE | MAP_HOLD };

// A bit of our own. Of an object that has a user's mapper, only the bytes move that this lists.
static const int64_t ONLY_LISTED = 1ll << 40;

struct walk {
  const int64_t *table;
  void *const *symbols;
  // libomptarget's list, and the name that its messages give the variable.
  void *list, *label;
  int64_t occasion, foreign_occasion;
};

// Elements that lie one after another.
struct data {
  char *begin;
  int64_t count, stride;
  // The table of their dynamic type, if a descriptor names it.
  const struct derived_type *type;
};

static void visit(const struct walk *walk, const struct mapper_node *node, char *object, int64_t flags);
static void visit_foreign(const struct walk *walk, const struct data *data, int64_t start, int64_t flags);

static const void *at(const struct walk *walk, int64_t position) { return walk->table + position; }

static void push(const struct walk *walk, const void *base, const void *begin, int64_t size, int64_t flags) {
  if ((uintptr_t)walk->list & 1) {
    struct map_listing *listing = (struct map_listing *)((char *)walk->list - 1);
    return listing->add(listing, base, begin, size, flags & ~ONLY_LISTED, walk->label);
  }
  __tgt_push_mapper_component(walk->list, (void *)base, (void *)begin, size, flags & ~ONLY_LISTED, walk->label);
}

// A mapper is not told its device, so the construct makes that the default one.
static bool is_absent(const void *address) { return !omp_target_is_present(address, omp_get_default_device()); }

// Lets the entry settle for a section that is present, unless it would then copy beyond that.
static int64_t tolerant(int64_t flags) { return flags & MAP_ALWAYS ? flags : flags | MAP_IMPLICIT; }

static bool has_user_mapper(const struct walk *walk, int64_t element) {
  int64_t node = element == NONE ? NONE : ((const struct mapper_element *)at(walk, element))->node;
  return node != NONE && ((const struct mapper_node *)at(walk, node))->symbol != NONE;
}

// Whether the data may have a dynamic type with components that move, and of which the table says nothing.
static bool may_be_foreign(const struct walk *walk, const struct data *data) {
  return walk->foreign_occasion != NONE && data->type && has_descriptors(data->type);
}

// libomptarget writes the whole descriptor, unless the device has just that already. An update attaches nothing.
static void attach(const struct walk *walk, const void *descriptor, int64_t size, const char *begin) {
  if (walk->occasion != OCCASION_UPDATE)
    push(walk, descriptor, begin, size, MAP_ATTACH | MAP_ALWAYS);
}

// Has libomptarget note the host's pointer as it is now, and look for no data.
static void forget_attachment(const struct walk *walk, const void *descriptor) {
  push(walk, descriptor, NULL, 0, MAP_MEMBER | MAP_POINTER_AND_OBJECT);
}

// A copy back restores each pointer to what it was when last attached, so null is attached too. A new block needs
// none of this, and where the descriptor is left out libomptarget would add it for good.
static void attach_null(const struct walk *walk, const void *descriptor) {
  if (walk->occasion != OCCASION_UPDATE && !is_absent(descriptor))
    forget_attachment(walk, descriptor);
}

// Makes a resident descriptor, whose data is absent, what the host's is now.
static void refresh(const struct walk *walk, const struct descriptor *descriptor, int64_t size) {
  if (is_absent(descriptor))
    return;
  forget_attachment(walk, descriptor);
  push(walk, descriptor, &descriptor->element_size, size - sizeof descriptor->base, MAP_MEMBER | MAP_TO | MAP_ALWAYS);
}

static void visit_elements(const struct walk *walk, const struct data *data, int64_t element, int64_t flags) {
  const struct mapper_element *choices = element == NONE ? &(struct mapper_element){NONE, 0, 0} : at(walk, element);
  const struct mapper_extension *extensions = at(walk, choices->extensions);
  int64_t node = choices->node;
  for (int64_t index = 0; index < choices->extension_count; index++)
    if (walk->symbols[extensions[index].symbol] == data->type)
      node = extensions[index].node;
  for (int64_t index = 0; node != NONE && index < data->count; index++)
    visit(walk, at(walk, node), data->begin + index * data->stride, flags);
  int64_t known = node == NONE ? 0 : ((const struct mapper_node *)at(walk, node))->size;
  if (known < data->stride && !(flags & ONLY_LISTED) && may_be_foreign(walk, data)) {
    struct walk foreign = *walk;
    foreign.occasion = walk->foreign_occasion;
    visit_foreign(&foreign, data, known, flags);
  }
}

static void list_components(const struct walk *walk, const void *base, const struct data *data, int64_t element,
                            int64_t flags) {
  if (element == NONE && !may_be_foreign(walk, data))
    return;
  // Even `alloc` must tell the device what is allocated. This copies only into a new block.
  if (walk->occasion != OCCASION_UPDATE && !(flags & MAP_TO))
    push(walk, base, data->begin, data->count * data->stride, MAP_MEMBER | MAP_TO | MAP_IMPLICIT);
  visit_elements(walk, data, element, flags & INHERITED);
}

// Lists these bytes of the data as room, and then what the user's mapper chooses of each element.
static void list_chosen(const struct walk *walk, const void *base, const struct data *data, int64_t element,
                        int64_t flags, int64_t start, int64_t end) {
  push(walk, base, data->begin + start, end - start, tolerant(flags & ~(MAP_TO | MAP_FROM | MAP_ALWAYS)));
  visit_elements(walk, data, element, flags & (INHERITED | ONLY_LISTED));
}

// Lists the data as one block, and then the components of each element.
static void list_data(const struct walk *walk, const void *base, const struct data *data, int64_t element,
                      int64_t flags) {
  if (flags & ONLY_LISTED && has_user_mapper(walk, element))
    return list_chosen(walk, base, data, element, flags, 0, data->count * data->stride);
  push(walk, base, data->begin, data->count * data->stride, flags);
  list_components(walk, base, data, element, flags);
}

// Takes or drops the marker of a provisional reference, and returns the flags for the data.
static int64_t count_provisional(const struct walk *walk, const char *data, int64_t flags) {
  if (walk->occasion == OCCASION_PROVISIONAL_ENTRY || walk->occasion == OCCASION_EXIT)
    push(walk, marker_of(data), marker_of(data), 1, flags & MAP_DELETE);
  // A directive that goes on to send the component will find it present.
  return walk->occasion == OCCASION_PROVISIONAL_ENTRY ? flags | MAP_TO : flags;
}

// Returns the flags for the data. libomptarget passes over a literal, and the data's own components inherit none.
static int64_t take_receipt(const struct walk *walk, const void *descriptor, int64_t flags) {
  if (walk->occasion != OCCASION_EXIT)
    return flags;
  char *receipt = receipt_of(descriptor);
  push(walk, receipt, receipt, 1, flags & MAP_DELETE);
  return is_absent(receipt) || flags & MAP_DELETE ? flags : flags | MAP_LITERAL;
}

// Data without descriptors may stay on the device after a launch.
static int64_t staying(const struct descriptor *descriptor, int64_t element, int64_t flags) {
  const struct derived_type *type = dynamic_type(descriptor, descriptor->rank);
  return element == NONE && !(type && has_descriptors(type)) ? flags | MAP_MAY_STAY : flags;
}

static void list_described(const struct walk *walk, const struct mapper_part *part, const struct descriptor *descriptor,
                           int64_t flags) {
  struct data data = {descriptor->base, element_count(descriptor, part->rank), descriptor->element_size,
                      part->names_type ? dynamic_type(descriptor, part->rank) : NULL};
  bool is_allocatable = part->kind == PART_ALLOCATABLE;
  flags = tolerant(flags);
  if (is_allocatable)
    flags = count_provisional(walk, data.begin, flags);
  else if (!(flags & MAP_TO)) // No data directive has brought it, so a kernel that expects it needs both copies.
    flags |= MAP_TO | MAP_FROM;
  if (data.count * data.stride > 0)
    list_data(walk, data.begin, &data, part->element, staying(descriptor, part->element, flags));
  else // An empty allocatable still has a byte of its own, by which libomptarget can attach it.
    push(walk, data.begin, data.begin, is_allocatable, flags & ~(MAP_TO | MAP_FROM));
}

static void visit_descriptor(const struct walk *walk, const struct mapper_part *part,
                             const struct descriptor *descriptor, int64_t flags) {
  if (part->kind == PART_ALLOCATABLE)
    flags = take_receipt(walk, descriptor, flags);
  if (!descriptor->base)
    return attach_null(walk, descriptor);
  if (part->kind != PART_REFRESHED)
    list_described(walk, part, descriptor, flags);
  else if (is_absent(descriptor->base))
    refresh(walk, descriptor, part->size);
  attach(walk, descriptor, part->size, descriptor->base);
}

// libomptarget skips a copy to the device that covers an attached pointer. So for `always` the stretches between the
// descriptors go one by one, and each descriptor by itself.
static void resend(const struct walk *walk, const struct mapper_node *node, char *object, int64_t flags) {
  const struct mapper_part *parts = at(walk, node->parts), *end = parts + node->part_count;
  int64_t done = 0;
  flags = (flags & (MAP_TO | MAP_ALWAYS)) | MAP_MEMBER;
  for (const struct mapper_part *part = parts; part < end; done = part->offset + part->count * part->size, part++) {
    if (done < part->offset)
      push(walk, object, object + done, part->offset - done, flags);
    if (part->kind != PART_INNER)
      push(walk, object, object + part->offset, part->size, flags);
  }
  if (done < node->size)
    push(walk, object, object + done, node->size - done, flags);
}

static void visit(const struct walk *walk, const struct mapper_node *node, char *object, int64_t flags) {
  if (node->symbol != NONE)
    return ((UserMapper *)walk->symbols[node->symbol])(walk, object, flags);
  if (walk->occasion != OCCASION_UPDATE && flags & MAP_ALWAYS)
    resend(walk, node, object, flags);
  const struct mapper_part *parts = at(walk, node->parts), *end = parts + node->part_count;
  for (const struct mapper_part *part = parts; part < end; part++)
    if (part->kind == PART_INNER)
      visit_elements(walk, &(struct data){object + part->offset, part->count, part->size, NULL}, part->element, flags);
  for (const struct mapper_part *part = parts; part < end; part++)
    if (part->kind != PART_INNER && part->kind != PART_LEFT)
      visit_descriptor(walk, part, (const struct descriptor *)(object + part->offset), flags);
}

// Maps the allocatable components from the offset `start` on, by flang's own table of the type.
static void visit_foreign(const struct walk *walk, const struct data *data, int64_t start, int64_t flags) {
  for (int64_t index = 0; index < data->type->component_count; index++) {
    const struct component *component = &data->type->components[index];
    struct mapper_part part = {.kind = PART_ALLOCATABLE,
                               .size = descriptor_size_of(component),
                               .element = NONE,
                               .rank = component->rank,
                               .names_type = component->category == CATEGORY_DERIVED};
    bool is_own = component->genre == GENRE_ALLOCATABLE && component->offset >= start;
    int64_t count = structures_in(component);
    for (int64_t number = 0; (is_own || count > 0) && number < data->count; number++) {
      char *address = data->begin + number * data->stride + component->offset;
      if (is_own)
        visit_descriptor(walk, &part, (const struct descriptor *)address, flags);
      else
        visit_foreign(walk, &(struct data){address, count, component->type->size, component->type},
                      start - component->offset, flags);
    }
  }
}

// flang measures the data in elements of the declared type, which may be shorter than the dynamic one.
static void map_described(const struct walk *walk, const struct mapper *mapper, const struct descriptor *descriptor,
                          struct data data, int64_t flags) {
  // A declared type of no bytes gives no measure at all.
  if (mapper->size == 0 && descriptor->element_size > 0)
    data.count = element_count(descriptor, mapper->rank);
  int64_t first = (data.begin - descriptor->base) / data.stride, excess = descriptor->element_size - data.stride;
  data.begin += first * excess;
  data.stride += excess;
  data.type = dynamic_type(descriptor, mapper->rank);
  // The parent type's part alone may be present.
  if (excess && walk->occasion == OCCASION_UPDATE && data.count == 1 && is_absent(data.begin + data.stride - 1))
    data.stride -= excess;
  list_data(walk, descriptor, &data, mapper->element, excess ? tolerant(flags) : flags);
}

// A member has the mapper, as libomptarget frees a block only at the last entry that names it, and never at a member.
// It also ends a mapper's entries before the construct's own. So an object that a mapper listed would stay behind.
static void map_beside_member(const struct walk *walk, const struct mapper *mapper, char *base, int64_t size) {
  const struct descriptor *descriptor = (const struct descriptor *)base;
  struct data object = {mapper->site == SITE_MEMBER_OF_DESCRIBED ? descriptor->base : base, 1, size, NULL};
  if (mapper->rank != NONE) {
    object.stride = descriptor->element_size;
    object.type = dynamic_type(descriptor, mapper->rank);
  }
  list_components(walk, base, &object, mapper->element, mapper->flags);
}

void map_derived(const int64_t *table, void *const *symbols, void *list, char *base, char *begin, int64_t size,
                 int64_t flags, void *label) {
  const struct mapper *mapper = (const struct mapper *)table;
  const struct walk walk = {table, symbols, list, label, mapper->occasion, mapper->foreign_occasion};
  int64_t stride = mapper->size > 0 ? mapper->size : 1;
  struct data data = {begin, size / stride, stride, NULL};
  push(&walk, base, begin, 0, MAP_LITERAL);
  if (mapper->room_start != NONE)
    flags |= ONLY_LISTED;
  if (!begin) {
    // An absent or unallocated variable has no components to read.
    push(&walk, base, begin, 0, flags);
  } else if (mapper->site == SITE_DESCRIBED) {
    map_described(&walk, mapper, (const struct descriptor *)base, data, flags);
  } else if (mapper->site == SITE_PARENT) {
    // LLVM calls a parent's mapper again for each gap between its members.
    if (!(flags & MAP_ANY_MEMBER))
      list_data(&walk, base, &data, mapper->element, flags | mapper->flags);
  } else if (mapper->site != SITE_PLAIN) {
    push(&walk, base, begin, size, flags);
    map_beside_member(&walk, mapper, base, stride);
  } else if (mapper->room_start != NONE && data.count == 1) {
    list_chosen(&walk, base, &data, mapper->element, flags, mapper->room_start, mapper->room_end);
  } else if (mapper->padding) {
    push(&walk, base, begin, mapper->size - mapper->padding, flags);
    list_components(&walk, base, &data, mapper->element, flags);
  } else {
    list_data(&walk, base, &data, mapper->element, flags);
  }
}

// A map of the user's mapper bars the directions that it lacks.
static int64_t combine(int64_t flags, int64_t own_flags) {
  return (flags & (own_flags | ~(MAP_TO | MAP_FROM))) | (own_flags & MAP_ALWAYS);
}

void map_bytes(const struct walk *walk, int64_t flags, int64_t own_flags, int64_t offset, int64_t size, char *base) {
  if (flags & ONLY_LISTED && size > 0)
    push(walk, base, base + offset, size, combine(flags, own_flags) | MAP_MEMBER);
}

void map_in_place(const struct walk *walk, int64_t flags, int64_t own_flags, int64_t element, int64_t offset,
                  int64_t size, int64_t stride, char *base) {
  struct data data = {base + offset, stride ? size / stride : 0, stride, NULL};
  if (flags & ONLY_LISTED && !has_user_mapper(walk, element))
    list_components(walk, base, &data, element, combine(flags, own_flags));
  else
    visit_elements(walk, &data, element, combine(flags, own_flags));
}

void map_pointee(const struct walk *walk, int64_t flags, int64_t own_flags, int64_t element, int64_t offset,
                 int64_t size, int64_t stride, char *descriptor, int64_t descriptor_size) {
  char *base = ((const struct descriptor *)descriptor)->base;
  if (flags & ONLY_LISTED && walk->occasion != OCCASION_UPDATE)
    push(walk, descriptor, descriptor, descriptor_size, MAP_MEMBER | MAP_TO);
  if (!base)
    return attach_null(walk, descriptor);
  struct data data = {base + offset, stride ? size / stride : 0, stride, NULL};
  flags = staying((const struct descriptor *)descriptor, element, tolerant(combine(flags, own_flags)));
  list_data(walk, base, &data, element, flags);
  attach(walk, descriptor, descriptor_size, data.begin);
}
