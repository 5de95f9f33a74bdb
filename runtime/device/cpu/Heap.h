// Page faults are half the time of a short command. This is what a program does about that.
#pragma once

#include "runtime/device/cpu/ThreadPool.h"

namespace ringsmith::cpu {

/// The start of the heap gets huge pages, serves all threads, and is not given back between one
/// buffer and the next. Only a program calls this: the heap of a library is its caller's.
void prepareHeap();

/// The first time after that, has each thread fault in one of those pages. They are then cleared
/// all at once, and not one after another as they come to be used.
void faultInHeap(ThreadPool &pool);

} // namespace ringsmith::cpu
