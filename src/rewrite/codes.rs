//! What a pass can say in the report. Programs rely on the codes, so none is ever renamed or reused.

/// Declares an enum whose variants each have a code and a text.
macro_rules! coded {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $code:literal: $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn code(self) -> &'static str {
                match self {
                    $(Self::$variant => $code,)*
                }
            }

            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }
    };
}

coded!(
    /// What a pass has done.
    Action {
        FixedTranslation = "fixed_translation": "its LLVM IR is repaired",
        RepairedEarly = "repaired_early": "repaired straight after lowering",
        OneThread = "one_thread": "its array statements run on one thread, as flang cannot share them out",
        TrueExtent = "true_extent": "its section starts at the element that the subscripts name",
        EmptySection = "empty_section": "it has no elements, so none is mapped",
        DeclaredLookedUp = "declared_looked_up": "if its own file makes it declare target, the kernel uses the device's copy",
        DeclaredSection = "declared_section": "the section of a declare target array starts at its own element",
        MappedDeclared = "mapped_declared": "the data of a declare target variable in no clause is mapped",
        NoTripCount = "no_trip_count": "launched without a trip count, as its loop is not alone",
        ConvertedClause = "converted_clause": "a number of teams or threads is converted to the integer that the runtime takes",
        LimitedHostThreads = "limited_host_threads": "it keeps to its thread_limit on the host too",
        FixedDevice = "fixed_device": "ends on the device where it began",
        SharedListed = "shared_listed": "the kernel uses the mapped variable, and no private copy",
        SharedString = "shared_string": "a string in no clause is mapped, and not private",
        SharedArray = "shared_array": "an array in no clause is mapped, and not private",
        ResizedCopy = "resized_copy": "its private copy has the variable's size",
        SeparatedOriginal = "separated_original": "passed apart from the rest of its equivalence",
        PassedPresence = "passed_presence": "the kernel is told whether it is present",
        GuardedAbsent = "guarded_absent": "not read when it is absent",
        RemovedAliasTag = "removed_alias_tag": "its address is read after its descriptor is copied",
        WidenedAliasTags = "widened_alias_tags": "on the host, the code around it sees its stores",
        WholeStrings = "whole_strings": "passes whole strings",
        MappedComponents = "mapped_components": "moves with its allocatable components",
        SkippedComponents = "spared_components": "moves without the allocatable components that the kernel cannot reach",
        MappedWholeStructure = "mapped_whole_record": "its plain components move too",
        OneBlock = "one_block": "moves as one block",
        LeftPadding = "left_padding": "moves without its padding, which a map of its components leaves out",
        DeclaredMapper = "declared_mapper": "moves through its declared mapper",
        OwnsComponents = "owns_components": "its private copy sets up and frees its components",
        Readdressed = "readdressed": "maps the listed component's own storage",
        JoinedComponents = "joined_components": "one entry lists all its components",
        SkippedSiblings = "spared_siblings": "its unlisted components are not copied again",
        MovedInRuns = "moved_in_runs": "moves in runs if it is not contiguous",
        HostSlots = "host_slots": "its type-bound calls pick the bindings that the host's do",
        ReductionReturned = "reduction_returned": "the result of its reduction comes back",
        ScalarReturned = "scalar_returned": "what one iteration assigns to it comes back",
        StoredLastIndex = "stored_last_index": "it has its usual value after the loop",
        ReducedSection = "reduced_section": "its reduction touches no element outside the section",
        JoinedSections = "joined_sections": "one section holds what is reduced and what is mapped",
        SharedByTeams = "shared_by_teams": "on the host, the teams share its loop out before their threads do",
        TeamPartials = "team_partials": "on a CPU, each team has its own partial result",
        OneLane = "one_lane": "its simd loop reduces an array, and so runs one iteration at a time",
        WholeScalar = "whole_scalar": "mapped, as one word cannot hold it",
        LookedUpAddress = "looked_up_address": "the body gets the device's address of its data",
        MappedAfterStructure = "mapped_after_record": "mapped after a structure whose component it may be",
        SentForStructure = "sent_for_record": "sent, as it may be a component that a structure's map leaves out",
        PassedTeamsClause = "passed_teams_clause": "the kernel is told the host's num_teams or thread_limit",
        PassedThreadLimit = "passed_thread_limit": "the kernel is told its thread limit",
        WaitsForAllocation = "waits_for_allocation": "a task may reallocate it, so the launcher waits for the dependences",
        KeptDescriptor = "kept_descriptor": "the device's descriptor does not overwrite the host's",
        ReleasedDescriptor = "released_descriptor": "its temporary descriptor does not stay on the device",
        Packed = "packed": "travels in the launch's one block of small private data",

        MergedDuplicates = "merged_duplicates": "merged its duplicate entries",
        Narrowed = "narrowed": "maps only the listed components",
        SentWhole = "sent_whole": "sent whole, so that it comes back whole",
        TakesTurns = "takes_turns": "unless it is resident, launches that map parts of it take turns",
        SkippedUnused = "skipped_unused": "not mapped: the kernel never uses it",
        SkippedInnerPrivate = "skipped_inner_private": "not mapped: it is private inside the kernel",
        ShapeOfInnerPrivate = "shape_of_inner_private": "private inside the kernel: only its shape goes to the device",
        ShapeOfPrivate = "shape_of_private": "private: only its shape goes to the device",
        PrivateNotCopied = "private_not_copied": "private: not copied",
        NotCopiedBack = "not_copied_back": "not copied back",

        DroppedDescriptor = "dropped_descriptor": "maps the data without its temporary descriptor",
        DeferredInTask = "deferred_in_task": "runs in a deferred task",
        WaitsInTask = "waits_in_task": "waits for its dependences",
        OriginalOnHeap = "original_on_heap": "copied to the heap at the launch",
        ValueOnHeap = "value_on_heap": "its value is copied to the heap at the launch",
        DescriptorOnHeap = "descriptor_on_heap": "its descriptor is copied to the heap at the launch",
        ValueAsArguments = "value_as_arguments": "passed as kernel arguments",
        ValueInBuffer = "value_in_buffer": "the kernel's copy is a buffer of the runtime's",
        StringInPlace = "string_in_place": "the kernel reads the launch's copy, and makes none of its own",
        PrivateBuffer = "private_buffer": "the kernel's array is a buffer of the runtime's",
        CopiedFromBuffer = "copied_from_buffer": "the kernel may deallocate it, so it copies the runtime's buffer to its heap",
        DescriptorAsArguments = "descriptor_as_arguments": "its descriptor is passed as kernel arguments",
        DescriptorPacked = "descriptor_packed": "its descriptor is in the launch's one packed copy, as the kernel has many parameters",
        DataAsArguments = "data_as_arguments": "only read: passed as kernel arguments, unless it is resident",
        DataAsArgumentsIfSmall = "data_as_arguments_if_small": "only read: passed as kernel arguments if it has at most 8 elements and is not resident",
        InlinedCopy = "inlined_copy": "each thread or team copies it without Fortran's runtime",
        Kept = "kept": "stays on the device until the host touches it, or runs code that we have not compiled",
        NotSent = "not_sent": "not sent if the loops cover all of it",
        Lent = "lent": "only read: not copied back",
        SkippedUnreached = "skipped_unreached": "not mapped: nothing inside the region can reach it",
        Overlapped = "overlapped": "overlaps host work",
    }
);

coded!(
    /// Why a pass has left something alone.
    Reason {
        TangledMembers = "tangled_members": "a member is nested, shared between entries or not listed",
        AlreadyPrepared = "already_prepared": "it must run before the privatization pass",
        SpecialModifier = "special_modifier": "it has a mapper or a special modifier",

        NoPlan = "no_plan": "the device's kernel must change too, and there is no plan to tell it",
        NoSuchPrivatizer = "no_such_privatizer": "the privatizer is missing",
        NoSuchPrivate = "no_such_private": "it has no such private variable",
        NoSuchParameter = "no_such_parameter": "it has no such parameter",
        NoSuchWidth = "no_such_width": "no variable has elements of that width",
        NoBody = "no_body": "it has no body",
        UnknownPassing = "unknown_passing": "the variable is passed in a way that we do not know",
        NoOwnMap = "no_own_map": "the private variable has no map of its own",
        NoFixedSize = "no_fixed_size": "the variable has no fixed size",
        BehindComponent = "behind_component": "flang reads one of its allocatable components to find a listed part",
        UnknownStrides = "unknown_strides": "nothing tells the strides of the array",

        UnknownDerivedType = "unknown_record_type": "the module has no table of its type that we can read",
        ArrayBesideComponents = "array_beside_components": "the directive lists both the array and components of its elements",
        MemberNotWhole = "member_not_whole": "the component is listed in part, or more than once",
        SeveralElements = "several_elements": "the directive lists parts of several elements of an array component",
        MemberInUse = "member_in_use": "the kernel uses a component that flang has listed as an argument of its own",

        DifferentMappers = "different_mappers": "its entries have different mappers",
        UnmergeableModifier = "unmergeable_modifier": "an entry has a modifier that cannot be merged",

        SpecialEntry = "special_entry": "an entry has a mapper or a special modifier",
        StructureListed = "structure_listed": "the whole structure is mapped on purpose",
        NoNamedLocations = "no_named_locations": "the module has no named locations to tell whether the structure is listed",
        ArrayOfStructures = "array_of_structures": "it is an array of structures",
        StructureMappedTwice = "structure_mapped_twice": "another entry maps the same structure",
        PointerMappedTwice = "pointer_mapped_twice": "another entry maps the structure or its pointer",
        StructureAliased = "structure_aliased": "another entry may map the structure under a second name",
        ComponentNotFixed = "component_not_fixed": "a listed component is a section, or is not at a fixed place",
        PointerNotComponent = "pointer_not_component": "the attached pointer is not a component of the structure",
        UnlistedUse = "unlisted_use": "the kernel may use components that are not listed",

        UnusedSpecial = "unused_special": "unused, but it has a mapper or a special modifier",
        UnusedPresent = "unused_present": "unused, but `present` must still be checked",
        UnusedAlways = "unused_always": "unused, but `always` asks for the copy",
        UnusedGlobal = "unused_global": "unused, but the device knows this global by name",
        UnusedMayBeGlobal = "unused_may_be_global": "unused, but it may stand for a global that the kernel or its callees use",
        UnusedAliased = "unused_aliased": "unused, but an entry in use may share its storage",
        UnusedPointedTo = "unused_pointed_to": "unused, but a pointer in an entry in use may lead to it",
        UnusedAttaches = "unused_attaches": "unused, but it may attach a component for a later kernel",

        OriginalUsed = "original_used": "the kernel also uses the original",
        PrivatePointer = "private_pointer": "what a private pointer points to is shared data",
        WrittenByPointer = "written_by_pointer": "a private pointer may write to the original",
        NeedsFrameDescriptor = "needs_frame_descriptor": "not deferred: it needs a descriptor that dies with the frame",

        NotPrepared = "not_prepared": "it must run after the privatization pass",
        MappedTwice = "mapped_twice": "it is copied, as another entry maps the same variable",
        DescriptorGlobal = "descriptor_global": "it is copied, as the device knows this global by name",
        DescriptorWritten = "descriptor_written": "its descriptor is copied, as the kernel may allocate it or point it elsewhere",
        DescriptorInStructure = "descriptor_in_record": "its descriptors are copied, as they are mapped with a structure",
        OwnsAllocations = "owns_allocations": "the kernel makes its own copy, as the type has pointers, allocatables or first values",
        TooManyParameters = "too_many_parameters": "it is copied, as the kernel has no room for more parameters",
        KernelReachesMore = "kernel_reaches_more": "small, but copied: the kernel calls a procedure, names a global or synchronizes",
        SharedWithRecord = "shared_with_record": "small, but copied: it may hold another entry, or lie in another entry's structure",
        NoAllocator = "no_allocator": "the module gives malloc or free another meaning",

        HostNeedsData = "host_needs_data": "all that is kept comes back for code that may use it",
        InRegion = "in_region": "it is in a parallel region or a task",
        DropsWrites = "drops_writes": "it is sent each time, as the kernel may write to it and it does not come back",
        KernelDoesMore = "kernel_does_more": "only read, but copied back: the kernel calls a procedure, names a global or synchronizes",
        NoProbe = "no_witness": "only read, but copied back: a part may be resident, and no element is surely read; map it `to`",
        OwnDevice = "own_device": "it names a device, or device addresses",
        DerivedWithComponents = "record_with_components": "it maps components of a structure, or data with pointers in it",

        NoDevice = "no_device": "the module has no offload target",
        AlreadyAsynchronous = "already_asynchronous": "it has nowait or depend of its own",
        NeedsDeviceAddresses = "needs_device_addresses": "its body needs device addresses",
        SmallTransfer = "small_transfer": "it copies less than 1 MiB",
        NothingToOverlap = "nothing_to_overlap": "no independent loop stands next to it",
        DescriptorMayChange = "descriptor_may_change": "its body may change a descriptor, and the exit would then map other data",
    }
);
