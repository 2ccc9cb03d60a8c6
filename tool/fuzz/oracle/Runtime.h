// What translated code calls. Each function acts on the GPU thread that is
// running, and does not return if that thread traps.

#ifndef NVPTX_OPT_TOOL_FUZZ_ORACLE_RUNTIME_H
#define NVPTX_OPT_TOOL_FUZZ_ORACLE_RUNTIME_H

#include "tool/fuzz/machine/Machine.h"

namespace nvptxopt::oracle::runtime {

using namespace machine;

enum Register : uint64_t { ThreadId, ThreadCount, BlockId, BlockCount, Lane };

Machine &gpu();

void enter(uint64_t Routine);
void leave();
void step();
void stop(uint64_t How, uint64_t Message);
void require(uint64_t Condition, uint64_t Message);
void *callee(Address Function, uint64_t TypeKey);

/// The host's address for an access.
void *locate(Address A, uint64_t How);
Address cast(Address A, uint64_t From, uint64_t To);
uint64_t isInSpace(Address A, uint64_t S);
/// A local address, valid until the function returns.
Address allocate(uint64_t Size, uint64_t Alignment);
/// Makes a variable uninitialised again.
void forget(Address A, uint64_t S);
/// The generic address of a copy that belongs to the function called next.
Address passByValue(Address A, uint64_t How, uint64_t Alignment,
                    uint64_t ReadOnly);
/// The variadic arguments of the function called next, and of this one.
void passList(Address List);
Address receivedList();
void copy(Address To, uint64_t HowTo, Address From, uint64_t HowFrom,
          uint64_t Size, uint64_t MayOverlap);
void fill(Address To, uint64_t HowTo, uint64_t Value, uint64_t Size);

uint64_t readRegister(uint64_t Which, uint64_t Axis);
uint64_t callSystem(uint64_t Name, uint64_t Count, uint64_t First,
                    uint64_t Second);
void writeSurface(uint64_t Hash);

} // namespace nvptxopt::oracle::runtime

#endif
