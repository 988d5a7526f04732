// A GPU's end of the console, for the whole of one image. `console_host.c` is the other end.

#include "../abi.h"
#include "pause.h"

// The host sets it before the first launch.
__attribute__((visibility("protected"), used)) volatile struct console *console OFFLOAD_SYMBOL(gpu_console);

static uint64_t slots_taken;
static uint32_t statements;

// Orders this thread's stores as the host sees them.
static void fence_for_host(void) {
#ifdef __NVPTX__
  __nvvm_membar_sys();
#else
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
#endif
}

uint32_t gpu_new_statement(void) { return __atomic_fetch_add(&statements, 2, __ATOMIC_RELAXED) + 1; }

// A thread waits only for the host, and holds no lock. So the threads of a warp cannot block each other.
__attribute__((noinline)) void gpu_send(uint32_t statement, enum item_kind kind, uint8_t type, const void *bytes,
                                        int64_t size) {
  if (!console)
    __builtin_trap();
  const unsigned char *next = bytes;
  do {
    uint64_t number = __atomic_fetch_add(&slots_taken, 1, __ATOMIC_RELAXED);
    volatile struct console_slot *slot = &console->slots[number % SLOT_COUNT];
    int count = size < SLOT_BYTES ? size : SLOT_BYTES;
    // The threads of a warp that have room fill their slots while the others wait.
    for (bool is_sent = false; !is_sent; pause_unless(is_sent)) {
      if (number - console->emptied >= SLOT_COUNT)
        continue;
      for (int start = 0; start < count; start += 8) {
        uint64_t word = 0;
        for (int byte = 0; byte < 8 && start + byte < count; byte++)
          word |= (uint64_t)next[start + byte] << 8 * byte;
        slot->words[start / 8] = word;
      }
      slot->statement = statement;
      slot->kind = kind;
      slot->type = type;
      slot->size = count;
      fence_for_host();
      slot->sequence = number + 1;
      fence_for_host();
      is_sent = true;
    }
    kind = ITEM_CONTINUED;
    next += count;
    size -= count;
  } while (size > 0);
}

void gpu_halt(void) {
  for (;;)
    pause_unless(false);
}

static void send_text(uint32_t statement, enum item_kind kind, const char *text) {
  int64_t length = 0;
  while (text && text[length])
    length++;
  gpu_send(statement, kind, 0, text, length);
}

__attribute__((noinline)) void gpu_fail(const char *message, const char *file, int32_t line) {
  uint32_t statement = gpu_new_statement();
  gpu_send(statement, ITEM_FAILURE, 0, &(struct statement_start){.line = line}, sizeof(struct statement_start));
  send_text(statement, ITEM_FILE, file);
  send_text(statement, ITEM_TEXT, message);
  gpu_send(statement, ITEM_END, 0, NULL, 0);
  gpu_halt();
}
