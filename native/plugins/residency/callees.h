// What a call means for data that is kept.
#pragma once

#include "steps.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

namespace {

// The functions of Fortran's runtime whose effects we know, without `_FortranA`. A name that ends in `*` stands for all
// that start so, and the first row that fits counts. A letter for each argument says what the function does with it:
//
//   d, D   reads, or may write, the data of a descriptor
//   s, S   the same for a string, whose length is the next argument
//   F      frees the data of a descriptor
//   N      may write a number
//   ?      may read any number of bytes
//   -      nothing that could be kept, as with all arguments after the last letter
constexpr std::pair<StringLiteral, StringLiteral> fortranRuntime[] = {
    {"ioBeginExternalFormatted*", "s-d"},
    {"ioBeginInternalList*", "S"},
    {"ioBeginInternalFormatted*", "S-s-d"},
    {"ioBeginInternalArrayList*", "D"},
    {"ioBeginInternalArrayFormatted*", "Ds-d"},
    {"ioBeginInquireFile PutEnv Unlink", "s"},
    {"ioBegin* ioEnableHandlers ioEndIoStatement ioGetIoLength ioGetSize ioSetPos ioSetRec ioSetRecl", ""},
    {"ioOutputInteger* ioOutputReal* ioOutputComplex* ioOutputLogical", ""},
    {"ioOutputAscii ioSet*", "-s"},
    {"ioInputAscii ioGetIoMsg", "-S"},
    {"ioInputInteger ioInputReal* ioInputComplex* ioInputLogical ioGetNewUnit", "-N"},
    {"ioInquireCharacter", "--S"},
    {"ioInquireLogical ioInquireInteger64", "--N"},
    {"ioOutputDescriptor", "-d"},
    {"ioInputDescriptor", "-D"},
    {"Flush CpuTime SystemClock* time ArgumentCount", ""},
    {"DateAndTime", "S-S-S---D"},
    {"Etime", "DD"},
    {"RandomNumber Initialize Destroy DestroyWithoutFinalization", "D"},
    {"AllocatableInit* AllocatableSetBounds AllocatableApplyMold", ""},
    {"PointerNullify* PointerSetBounds PointerApplyMold PointerAssociate PointerAssociateScalar PointerIs*", ""},
    {"PointerAssociateLowerBounds PointerAssociateRemapping*", "--d"},
    {"AllocatableAllocate", "---D"},
    {"PointerAllocate", "--D"},
    {"AllocatableAllocateSource PointerAllocateSource", "-d-D"},
    {"AllocatableDeallocate", "F-D"},
    // It fails, and frees nothing, if the pointer has only a part of an allocation.
    {"PointerDeallocate", "D-D"},
    {"GetEnvVariable", "dDD-D"},
    {"AllocatableDeallocatePolymorphic PointerDeallocatePolymorphic", "D--D"},
    {"MoveAlloc", "D---D"},
    {"Assign AssignTemporary AssignExplicitLengthCharacter AssignPolymorphic ShallowCopyDirect", "Dd"},
    {"CopyOutAssign", "DD"},
    {"IsContiguous* IsAssumedSize Size SizeDim LboundDim ClassIs SameTypeAs ExtendsTypeOf CopyAndUpdateDescriptor", ""},
    {"InitArrayConstructorVector", ""},
    {"PushArrayConstructorSimpleScalar", "-?"},
    {"CharacterCompareScalar1", "??"},
    {"LenTrim1", "s"},
    {"Index1 Scan1 Verify1", "s-s"},
    {"Trim Adjustl Adjustr Repeat Transfer TransferSize Transpose Spread CshiftVector ShallowCopy", "-d"},
    {"CopyInAssign PushArrayConstructorValue AllDim AnyDim CountDim ParityDim Norm2Dim", "-d"},
    {"All Any Count Parity Norm2_*", "d"},
    {"SumDim ProductDim MaxvalDim MinvalDim", "-d---d"},
    {"SumInteger* SumReal* SumComplex* ProductInteger* ProductReal* ProductComplex*", "d---d"},
    {"MaxvalInteger* MaxvalReal* MinvalInteger* MinvalReal*", "d---d"},
    {"MaxlocDim MinlocDim", "-d----d"},
    {"Maxloc* Minloc*", "-d---d"},
    {"FindlocDim", "-dd----d"},
    {"Findloc", "-dd---d"},
    {"DotProduct*", "dd"},
    {"MatmulDirect* MatmulTransposeDirect*", "Ddd"},
    {"Matmul* Cshift", "-dd"},
    {"Eoshift Pack Unpack", "-ddd"},
    {"EoshiftVector", "-d-d"},
    {"Reshape", "-dddd"},
    {"ModReal* ModuloReal* ModInteger* ModuloInteger* FPow* cpow* zpow* ErfcScaled* Exponent* Fraction*", ""},
    {"Scale* Spacing* RRSpacing* Nearest* SetExponent* Nint* Floor* Ceiling* IsNaN* IsFinite*", ""},
};

// These touch nothing of the program's.
constexpr StringLiteral harmless =
    "malloc calloc aligned_alloc __kmpc_global_thread_num __kmpc_threadprivate_cached __muldc3 __mulsc3 __divdc3 "
    "__divsc3 "
    "csqrt csqrtf cexp cexpf clog clogf cpow cpowf csin csinf ccos ccosf j0 j1 jn y0 y1 yn j0f j1f jnf y0f y1f ynf "
    "ctan ctanf csinh csinhf ccosh ccoshf ctanh ctanhf casin casinf cacos cacosf catan catanf "
    "erfc erfcf lgamma lgammaf omp_get_wtime omp_get_wtick omp_get_thread_num omp_get_num_threads omp_get_max_threads "
    "omp_get_num_procs omp_in_parallel omp_get_level omp_get_num_devices omp_get_default_device omp_set_default_device "
    "omp_get_initial_device omp_is_initial_device omp_get_device_num __tgt_push_mapper_component " OFFLOAD_PREFIX
    "label_next";

bool matches(StringRef patterns, StringRef name) {
  return any_of(split(patterns, ' '), [&](StringRef pattern) {
    return pattern.consume_back("*") ? name.starts_with(pattern) : name == pattern;
  });
}

bool isOurs(const Value *value) { return isa<GlobalValue>(value) && value->getName().starts_with("offload_opt"); }

enum class Callee {
  // It does what `letters` say, and launches nothing.
  Known,
  Free,
  // `memcmp` and its kin.
  Compare,
  // It asks libomptarget about the address that is its first argument.
  Ask,
  Launch,
  Directive,
  KernelStores,
  Mpi,
  // A routine of this module that takes part.
  Own,
  // It surely does not take part.
  Foreign,
  // Only its address can tell.
  Unknown,
};

class Callees {
public:
  Callees(Module &module, bool keepsData) : library(module.getTargetTriple()) {
    for (Function &function : module)
      if (keepsData && shouldTakePart(function))
        takingPart.insert(&function);
    // A mapper returns to the runtime, which must not pass for foreign code.
    auto add = [&](Function &function) {
      if (!function.getName().starts_with(".omp_mapper."))
        launching.insert(&function);
    };
    for (Function &function : module)
      if (any_of(instructions(function), [&](Instruction &one) { return !isOwnCall(one) && mayLaunch(one); }))
        add(function);
    for (size_t next = 0; next < launching.size(); ++next)
      for (User *user : launching[next]->users())
        if (auto *call = dyn_cast<CallBase>(user); call && isOwnCall(*call) && mayLaunch(*call))
          add(*call->getFunction());
  }

  TargetLibraryInfoImpl library;

  bool takesPart(Function &function) const { return takingPart.contains(&function); }
  // Whether more may be kept after it than before.
  bool mayLaunch(Function &function) const { return launching.contains(&function); }

  bool mayLaunch(Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (!call || isa<IntrinsicInst>(call) || call->doesNotReturn())
      return false;
    switch (kindOf(*call)) {
    case Callee::Own:
      return mayLaunch(*call->getCalledFunction());
    // A foreign function that ends with a call of ours hands that its own return address.
    case Callee::Foreign:
    case Callee::Launch:
    case Callee::Mpi:
    case Callee::Unknown:
      return true;
    default:
      return false;
    }
  }

  Callee kindOf(CallBase &call) {
    auto *function = dyn_cast<Function>(call.getCalledOperand());
    if (!function)
      return call.isInlineAsm() ? Callee::Foreign : Callee::Unknown;
    // The locks of our helpers guard none of the program's data.
    if (function->getName().starts_with("pthread_mutex_") && call.arg_size() == 1 &&
        (isOurs(call.getFunction()) || isOurs(getUnderlyingObject(call.getArgOperand(0)))))
      return Callee::Known;
    auto [known, isNew] = kinds.try_emplace(function);
    if (isNew)
      known->second = classify(*function);
    // The call may have another type than the function.
    bool needsItsType = known->second == Callee::Own || known->second == Callee::Ask;
    return needsItsType && !call.getCalledFunction() ? Callee::Unknown : known->second;
  }

  StringRef lettersOf(CallBase &call) const { return letters.lookup(call.getCalledOperand()); }

private:
  bool isOwnCall(Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    return call && kindOf(*call) == Callee::Own;
  }

  // The body of a parallel region or a task runs while nothing is kept, and the host's copy of a kernel nearly so.
  static bool shouldTakePart(Function &function) {
    bool isOutlined = function.getName().contains("..omp_par") || function.getName().starts_with("__omp_offloading_");
    return !function.isDeclarationForLinker() && !function.hasSection() && !isOutlined;
  }

  Callee classify(Function &function) {
    StringRef name = function.getName();
    if (name == SYMBOL(residency_overwrites))
      return Callee::KernelStores;
    if (matches(harmless, name) && (function.isDeclaration() || isOurs(&function)))
      return Callee::Known;
    if (name == "__tgt_target_kernel")
      return Callee::Launch;
    if (matches("__tgt_target_data_begin_mapper __tgt_target_data_update_mapper __tgt_target_data_end_mapper", name))
      return Callee::Directive;
    if (!function.isDeclarationForLinker()) {
      // A shared library's own definition may lose to another's.
      bool isFinal = function.isDSOLocal() || function.getParent()->getPIELevel() != PIELevel::Default;
      return !isFinal || !function.hasExactDefinition() ? Callee::Unknown
             : takesPart(function)                      ? Callee::Own
                                                        : Callee::Foreign;
    }
    if (name.consume_front("_FortranA")) {
      auto *row = find_if(fortranRuntime, [&](auto &row) { return matches(row.first, name); });
      if (row == std::end(fortranRuntime))
        return Callee::Foreign;
      letters[&function] = row->second;
      return Callee::Known;
    }
    if (LibFunc known; library.getLibFunc(name, known) && TargetLibraryInfo(library).getLibFunc(function, known))
      return classifyC(function);
    if (matches("omp_target_is_present omp_get_mapped_ptr", name) && function.arg_size() == 2 &&
        function.getArg(0)->getType()->isPointerTy() && function.getArg(1)->getType()->isIntegerTy())
      return Callee::Ask;
    if (matches("mpi_* pmpi_*", name) && name.ends_with("_"))
      return Callee::Mpi;
    return matches("__kmpc_* __tgt_*", name) ? Callee::Foreign : Callee::Unknown;
  }

  static Callee classifyC(Function &function) {
    if (function.getName() == "free")
      return Callee::Free;
    if (matches("memcmp bcmp", function.getName()))
      return Callee::Compare;
    auto isPointer = [](Argument &argument) { return argument.getType()->isPointerTy(); };
    auto isReal = [](Argument &argument) { return argument.getType()->isFPOrFPVectorTy(); };
    bool isMathematics = any_of(function.args(), isReal) && none_of(function.args(), isPointer);
    return isMathematics ? Callee::Known : Callee::Unknown;
  }

  DenseSet<Function *> takingPart;
  SetVector<Function *> launching;
  DenseMap<Function *, Callee> kinds;
  DenseMap<Value *, StringRef> letters;
};

} // namespace
