// Counts the references that a structure owes to entries of its components, so that `delete` can drop just those.
//
// libomptarget has one count for a block, and does not tell it. A count of ours belongs to the descriptor of a
// component. One is left behind if its structure leaves as a whole. It can then only be too high, which lets a later
// structure at that address leave with its component.

#include "../abi.h"
#include "device.h"
#include "tallies.h"

void count_reference(bool condition, int64_t device, char *descriptor) {
  int number = device_of(condition, device);
  if (number != omp_get_num_devices() && descriptor)
    raise_tally(descriptor, number, !has(number, descriptor));
}

int64_t take_references(bool condition, int64_t device, char *descriptor, int64_t most) {
  // A part of an absent structure has no count, and stands for one entry.
  int64_t count = descriptor ? lower_tally(descriptor, device_of(condition, device), most) : 1;
  return count < most ? count : most;
}

void settle_references(bool condition, int64_t device, char *descriptor, int64_t count, char *object, int64_t size) {
  int number = device_of(condition, device);
  if (number == omp_get_num_devices() || !has(number, descriptor))
    return;
  // Code of stock flang's counts nothing. What it has entered of a structure without the rest is no whole to keep.
  if (count == 0 && has(number, object) && has(number, object + size - 1))
    enter_one(true, device, descriptor, descriptor, 1, 0);
  for (; count > 1; count--)
    exit_one(true, device, descriptor, descriptor, 1, 0);
}
