// The helpers, as one unit. The build makes bitcode of it, and a module gets those that it calls. So an object needs
// no library of ours for them, and a GPU has them too. See `native/link.h`.

#include "helpers/arrays.c"
#include "helpers/descriptors.c"
#include "helpers/devices.c"
#include "helpers/locks.c"
#include "helpers/map_types.c"
#include "helpers/mapper.c"
#include "helpers/nested_teams.c"
#include "helpers/parts.c"
#include "helpers/placeholders.c"
#include "helpers/references.c"
#include "helpers/thread_limit.c"
